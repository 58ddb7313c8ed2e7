import type { Declaration, Place, Transition } from "../net";
import type { PnmlArc, PnmlNode } from "./structure";

/** LoopRunner the labels of one family of nets into inscriptions. */
export interface Labels {
  place(node: PnmlNode): Pick<Place, "type" | "tokens">;
  /** Of arcs that have the same kind and ends. Empty for a weight of one, and nothing if they move no tokens. */
  inscription(arcs: [PnmlArc, ...PnmlArc[]]): string | undefined;
  /** Call it after `inscription`, for all of the transition's arcs. */
  transition(node: PnmlNode): Pick<Transition, "variables" | "guard">;
  /** Call it last. */
  declarations(): Declaration[];
}
