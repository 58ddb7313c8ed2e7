import type { Point } from "../../../nets/net";
import type { Size } from "../drawing/geometry";

/** Nodes and links by their indices, with the room that each needs. */
export interface LayoutGraph {
  nodes: (Size & { isStart: boolean })[];
  links: (Size & { from: number; to: number })[];
  /** For a strip of the screen, which it must cross from left to right. */
  isStrip?: boolean;
  /** With it, the nodes are packed into rows that fill this much, and not put in layers. */
  packInto?: Size;
  /** To be packed instead, if layers would come out too small to read. */
  fallback?: LayoutGraph;
}

export interface Arrangement {
  positions: Point[];
  bends: Point[][];
}
