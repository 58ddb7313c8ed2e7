import type { Net } from "../../../nets/net";
import { packedGraphOf } from "./net-graph";
import { pack } from "./packed";
import { arranged } from "./positions";

/** The canvas of a small laptop, above a scenario or a race. */
export const STRIP = { width: 980, height: 200 };

/** Only these transitions and their places, laid out to be read in a strip of the screen. */
export function excerptOf(net: Net, names: string[]): Net {
  const transitions = net.transitions.filter(({ name }) => names.includes(name));
  const touched = new Set(transitions.flatMap(({ arcs }) => arcs.map(({ place }) => place)));
  const part = { ...net, transitions, places: net.places.filter(({ name }) => touched.has(name)) };
  return arranged(part, pack(packedGraphOf(part), STRIP));
}
