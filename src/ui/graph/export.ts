import { toDot, toMermaid } from "../../paths/graph/text";
import type { Graph } from "../../paths/graph/types";
import { download } from "../shell/transfer";
import { showError } from "../state/messages";
import { isTooLarge, layOut } from "./layout";
import { drawSvg, type Lit, type Picture } from "./svg";

export type GraphFormat = "svg" | "png" | "dot" | "mmd";

const PNG_SCALE = 3;
/** What every browser's canvas can hold. */
const MAX_SIDE = 16_000;
const MAX_PIXELS = 16_000_000;

async function toPng({ svg, width, height }: Picture): Promise<Blob | null> {
  const scale = Math.min(
    PNG_SCALE,
    MAX_SIDE / Math.max(width, height),
    Math.sqrt(MAX_PIXELS / (width * height)),
  );
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * scale,
    height: height * scale,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

/** Downloads the whole graph. A picture shows what is lit, and text has only the graph. */
export async function exportGraph(graph: Graph, title: string, format: GraphFormat, lit: Lit): Promise<void> {
  const name = `${title.replace(/[^\p{L}\p{N}._-]+/gu, "-")}.${format}`;
  if (format === "dot") return download(name, toDot(graph, title));
  if (format === "mmd") return download(name, toMermaid(graph));
  if (isTooLarge(graph))
    return showError("This graph is too large to draw. Export it as DOT, and draw it with Graphviz.");
  const picture = drawSvg(graph, await layOut(graph), title, lit);
  const content = format === "svg" ? picture.svg : await toPng(picture);
  if (content) download(name, content);
  else showError("This browser could not make the PNG. Export the graph as SVG.");
}
