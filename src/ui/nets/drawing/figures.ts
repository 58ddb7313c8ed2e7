import type { ArcKind, Point } from "../../../nets/net";
import type { Box, Outline } from "./geometry";
import type { Text, TextRow } from "./labels";

export interface Figure extends Outline {
  id: string;
  kind: "place" | "transition" | "state";
}

export interface Arrow {
  id: string;
  kind: ArcKind;
  from: Figure;
  to: Figure;
  line: Point[];
}

/** Where everything is. The canvas and the exported pictures both draw from it. */
export interface Scene {
  figures: Map<string, Figure>;
  arrows: Map<string, Arrow>;
  texts: Text[];
  bounds: Box;
  /** It has only names, and no inscriptions. */
  isTerse?: boolean;
}

export interface FigurePlan {
  figure: Figure;
  inside: TextRow[];
  beside: TextRow[];
}

export interface ArrowPlan extends Omit<Arrow, "line"> {
  bends: Point[];
  beside: TextRow[];
}
