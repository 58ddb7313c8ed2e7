import { describeProblem, NetError } from "../../nets/net";
import { fileStem } from "../../workspace/naming";
import { netTitle } from "../../workspace/nets-schema";
import { toPng } from "../kit/canvas/png";
import { clearMessages, notify, showError } from "../kit/messages";
import { download } from "../kit/transfer";
import { pictureOf } from "./drawing/svg";
import { roomySceneOf } from "./layout/spreading";
import { shownTokens } from "./play/shown-tokens";
import { currentDocument } from "./state/documents";
import { useDrawn } from "./state/drawn";
import { useNet } from "./state/open-net";
import { usePlayback } from "./state/playback";

type Format = "svg" | "png" | "pnml" | "net";

async function contentOf(format: Format, title: string): Promise<BlobPart> {
  const [{ text, parsed }, { net }] = [useNet.getState(), useDrawn.getState()];
  if (format === "net") return text;
  const [problem] = parsed.problems;
  if (problem) throw new NetError(`Mend line ${problem.line} of the text first: ${problem.message}`);
  if (format === "pnml") {
    const written = (await import("../../nets/pnml/write")).writePnml(net);
    if (written.notes.length > 0) notify(written.notes.join(" "));
    return written.text;
  }
  const scene = roomySceneOf(net);
  const { svg, frame } = pictureOf(scene, shownTokens(net, scene, usePlayback.getState().moment), title);
  return format === "svg" ? svg : toPng(svg, frame);
}

export async function exportNet(format: Format): Promise<void> {
  const title = netTitle(currentDocument());
  try {
    clearMessages();
    download(`${fileStem(title).toLowerCase()}.${format}`, await contentOf(format, title));
  } catch (error) {
    showError(error instanceof NetError && error.problem ? describeProblem(error.problem) : error);
  }
}
