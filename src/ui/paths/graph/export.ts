import { UserError } from "../../../base/errors";
import { toDot, toMermaid } from "../../../paths/graph/text";
import { type Graph, likelyPart } from "../../../paths/graph/types";
import { toPng } from "../../kit/canvas/png";
import { download } from "../../kit/transfer";
import { isTooLarge, layOut } from "./layout";
import { drawSvg, type Highlighted } from "./svg";

export type GraphFormat = "svg" | "png" | "dot" | "mmd";

/** Downloads the whole graph. A picture shows what is lit, and text has only the graph. */
export async function exportGraph(
  graph: Graph,
  title: string,
  format: GraphFormat,
  lit: Highlighted,
): Promise<void> {
  const name = `${title.replace(/[^\p{L}\p{N}._-]+/gu, "-")}.${format}`;
  if (format === "dot") return download(name, toDot(graph, title));
  if (format === "mmd") return download(name, toMermaid(graph));
  if (isTooLarge(graph))
    throw new UserError("This graph is too large to draw. Export it as DOT, and draw it with Graphviz.");
  const picture = drawSvg(graph, await layOut(likelyPart(graph, lit.edges)), title, lit);
  download(name, format === "svg" ? picture.svg : await toPng(picture.svg, picture));
}
