import { toDot, toMermaid } from "../../../paths/graph/text";
import { type Graph, likelyPart } from "../../../paths/graph/types";
import type { App } from "../../kit/app";
import { toPng } from "../../kit/canvas/png";
import { showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { isTooLarge, layOut } from "./layout";
import { drawSvg, type Lit } from "./svg";

export type GraphFormat = "svg" | "png" | "dot" | "mmd";

/** Downloads the whole graph. A picture shows what is lit, and text has only the graph. */
export async function exportGraph(
  app: App,
  graph: Graph,
  title: string,
  format: GraphFormat,
  lit: Lit,
): Promise<void> {
  const name = `${title.replace(/[^\p{L}\p{N}._-]+/gu, "-")}.${format}`;
  if (format === "dot") return download(name, toDot(graph, title));
  if (format === "mmd") return download(name, toMermaid(graph));
  if (isTooLarge(graph))
    return showError(app, "This graph is too large to draw. Export it as DOT, and draw it with Graphviz.");
  const picture = drawSvg(graph, await layOut(likelyPart(graph, lit.edges)), title, lit);
  if (format === "svg") return download(name, picture.svg);
  await toPng(picture.svg, picture).then(
    (png) => download(name, png),
    (error) => showError(app, error),
  );
}
