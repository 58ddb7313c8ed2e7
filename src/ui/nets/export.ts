import { describeProblem, NetError } from "../../nets/net";
import { fileStem } from "../../workspace/naming";
import { netTitle } from "../../workspace/nets-schema";
import { download } from "../shell/transfer";
import { clearMessages, notify, showError } from "../state/messages";
import type { Box } from "./drawing/geometry";
import { sceneOf } from "./drawing/scene";
import { pictureOf } from "./drawing/svg";
import { shownTokens } from "./play/shown-tokens";
import { currentDocument } from "./state/documents";
import { useDrawn } from "./state/drawn";
import { useNet } from "./state/model";
import { usePlayback } from "./state/playback";

type Format = "svg" | "png" | "pnml" | "net";

/** Browsers refuse larger canvases. */
const MAX_PIXELS = 16e6;
const MAX_SIDE = 16_000;

async function rasterised(svg: string, { width, height }: Box): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(3, Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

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
  const scene = sceneOf(net);
  const { svg, frame } = pictureOf(scene, shownTokens(net, scene, usePlayback.getState().moment), title);
  return format === "svg" ? svg : rasterised(svg, frame);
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
