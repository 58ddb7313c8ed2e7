import { fileStem } from "../../base/file-paths";
import { NetError } from "../../nets/net";
import { netTitle } from "../../races/net-document";
import type { App } from "../kit/app";
import { toPng } from "../kit/canvas/png";
import { clearMessages, notify, showError } from "../kit/messages";
import { download } from "../kit/transfer";
import { roomySceneOf } from "./layout/spreading";
import { shownTokens } from "./play/shown-tokens";
import { currentDocument } from "./state/documents";
import { drawnAtom } from "./state/drawn";
import { netAtom } from "./state/open-net";
import { momentAtom } from "./state/playback";

type Format = "svg" | "png" | "pnml" | "net";

async function contentOf(app: App, format: Format, title: string): Promise<BlobPart> {
  const [{ text, parsed }, net] = [app.get(netAtom), app.get(drawnAtom)];
  if (format === "net") return text;
  const [problem] = parsed.problems;
  if (problem) throw new NetError(`Mend line ${problem.line} of the text first: ${problem.message}`);
  if (format === "pnml") {
    const written = (await import("../../nets/pnml/write")).writePnml(net);
    if (written.notes.length > 0) notify(app, written.notes.join(" "));
    return written.text;
  }
  const { pictureOf } = await import("./drawing/svg");
  const scene = roomySceneOf(net);
  const { svg, frame } = pictureOf(scene, shownTokens(net, scene, app.get(momentAtom)), title);
  return format === "svg" ? svg : toPng(svg, frame);
}

export async function exportNet(app: App, format: Format): Promise<void> {
  const title = netTitle(currentDocument(app));
  try {
    clearMessages(app);
    download(`${fileStem(title).toLowerCase()}.${format}`, await contentOf(app, format, title));
  } catch (error) {
    showError(app, error);
  }
}
