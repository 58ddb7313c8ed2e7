import { checkNet } from "../../nets/check";
import { NetError } from "../../nets/net";
import { locate, parseNet } from "../../nets/text/parse";
import { printNet } from "../../nets/text/print";
import { printName } from "../../nets/text/words";
import { decodeText } from "../../workspace/decode";
import type { Dropped } from "../../workspace/intake";
import { Unreadable } from "../../workspace/schema";
import { clearMessages, notify, showError } from "../state/messages";
import { elementCount, spreadOut } from "./layout/positions";
import { addDocuments } from "./state/documents";

/** Beyond these, typing would stall. */
const MAX_ELEMENTS = 10_000;
const MAX_BYTES = 8 * 2 ** 20;

interface Opened {
  text: string;
  /** What the file has and the net lacks. */
  loss?: string;
  mistake?: string;
}

function tooLarge(path: string): Unreadable {
  return new Unreadable(
    `${path} is too large to edit in the page. The command "pathwise net states" can still explore it.`,
  );
}

function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, "") || "unnamed";
}

async function fromPnml({ path, bytes }: Dropped): Promise<Opened> {
  const { readPnml } = await import("../../nets/pnml/read");
  const { net, notes } = readPnml(bytes);
  // The notes go into the text too, where they outlast the message.
  const comment = [net.comment ?? [], notes.length > 0 ? [`From ${path}:`, ...notes] : []].flat().join("\n");
  const name = net.name || stemOf(path);
  return {
    text: printNet({ ...spreadOut(net), name, comment }),
    loss: notes.length > 0 ? `${path}: ${notes.join(" ")}` : undefined,
  };
}

async function read(file: Dropped): Promise<Opened> {
  const { path, bytes } = file;
  if (bytes.length > MAX_BYTES) throw tooLarge(path);
  const opened = /\.net$/i.test(path)
    ? { text: decodeText(path, bytes) }
    : await fromPnml(file).catch((error) => {
        throw error instanceof NetError
          ? new Unreadable(`${path} cannot be opened. ${error.message}`)
          : error;
      });
  const parsed = parseNet(opened.text);
  const { net } = parsed;
  if (elementCount(net) > MAX_ELEMENTS) throw tooLarge(path);
  const [problem] =
    parsed.problems.length > 0 ? parsed.problems : checkNet(net).problems.map((each) => locate(parsed, each));
  const heading = problem || /^\s*net\b/m.test(opened.text) ? "" : `net ${printName(stemOf(path))}\n\n`;
  return {
    ...opened,
    text: heading + opened.text,
    mistake: problem && `${path}, line ${problem.line}: ${problem.message}`,
  };
}

/** Opens all of them or none. A net with a mistake is opened only if the user insists. */
export async function openNetFiles(dropped: Dropped[]): Promise<void> {
  const opened = await Promise.all(dropped.map(read));
  const show = (): void => {
    clearMessages();
    addDocuments(opened.map(({ text }) => ({ text })));
    const losses = opened.flatMap(({ loss }) => loss ?? []);
    if (losses.length > 0) notify(losses.join(" "));
  };
  const mistake = opened.find((each) => each.mistake)?.mistake;
  if (!mistake) return show();
  clearMessages();
  showError(mistake);
  notify("Nothing was opened.", { label: "Open it anyway, to mend it", run: show });
}
