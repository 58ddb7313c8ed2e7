import { Unreadable } from "../../base/errors";
import { decodeText } from "../../base/text/decode";
import { checkNet } from "../../nets/check";
import { NetError } from "../../nets/net";
import { locate, parseNet } from "../../nets/text/parse";
import { printNet } from "../../nets/text/print";
import { printName } from "../../nets/text/words";
import type { Dropped } from "../../project/text-file";
import type { NetDocument } from "../../races/net-document";
import type { App } from "../kit/app";
import { clearMessages, notify, showError } from "../kit/messages";
import { openWorkspace } from "../workspace/session";
import { currentWorkspace } from "../workspace/workspace";
import { elementCount } from "./layout/positions";
import { spreadOut } from "./layout/spreading";
import { addDocuments, swapTaskNet } from "./state/documents";
import { rulesAtom } from "./state/rules";

/** Beyond these, typing would stall. */
const MAX_ELEMENTS = 10_000;
const MAX_BYTES = 8 * 2 ** 20;

interface Opened {
  text: string;
  /** What the file has and the net lacks. */
  loss?: string;
  problem?: string;
}

function tooLarge(path: string): Unreadable {
  return new Unreadable(
    `${path} is too large to edit in the page. The command "pathwise net states" can still explore it.`,
  );
}

function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, "") || "unnamed";
}

async function fromPnml(path: string, xml: string): Promise<Opened> {
  const { readPnml } = await import("../../nets/pnml/read");
  const { net, notes } = readPnml(xml);
  // The notes go into the text too, where they outlast the message.
  const comment = [net.comment ?? [], notes.length > 0 ? [`From ${path}:`, ...notes] : []].flat().join("\n");
  const name = net.name || stemOf(path);
  return {
    text: printNet({ ...spreadOut(net), name, comment }),
    loss: notes.length > 0 ? `${path}: ${notes.join(" ")}` : undefined,
  };
}

async function read({ path, bytes }: Dropped): Promise<Opened> {
  if (bytes.length > MAX_BYTES) throw tooLarge(path);
  const text = decodeText(path, bytes);
  const opened = /\.net$/i.test(path)
    ? { text }
    : await fromPnml(path, text).catch((error) => {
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
    problem: problem && `${path}, line ${problem.line}: ${problem.message}`,
  };
}

/** A task has one net. Its author may swap it, and a student leaves the exercise for the new ones. */
function showDocuments(app: App, documents: NetDocument[]): void {
  const { exercise, ...rest } = currentWorkspace(app);
  const [only, another] = documents;
  if (!app.get(rulesAtom).isTask) addDocuments(app, documents);
  else if (exercise?.isAuthor && only && !another) swapTaskNet(app, only);
  else openWorkspace(app, { ...rest, view: "nets", nets: { documents, open: 0 } }, true);
}

/** Opens all of them or none. A net with a mistake is opened only if the user insists. */
export async function openNetFiles(app: App, dropped: Dropped[]): Promise<void> {
  const opened = await Promise.all(dropped.map(read));
  const documents = opened.map(({ text }) => ({ text }));
  const show = (): void => {
    clearMessages(app);
    showDocuments(app, documents);
    const losses = opened.flatMap(({ loss }) => loss ?? []);
    if (losses.length > 0) notify(app, losses.join(" "));
  };
  const problem = opened.find((each) => each.problem)?.problem;
  if (!problem) return show();
  clearMessages(app);
  showError(app, problem);
  notify(app, "Nothing was opened.", { label: "Open it anyway, to mend it", run: show });
}
