import type { GraphNode } from "../../../paths/graph/types";
import type { App } from "../../kit/app";
import { select } from "../../workspace/workspace";
import { revealInSource } from "../state/panes";

/** A node is selected by way of its line, which outlasts an edit better than its number. */
export function pickNode(app: App, node: GraphNode | undefined): void {
  const line = node?.statements[0]?.line ?? node?.typedAt;
  select(app, line === undefined ? undefined : { kind: "line", line });
  if (line !== undefined) revealInSource(app, line);
}
