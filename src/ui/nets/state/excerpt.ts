import { atom } from "jotai/vanilla";
import { shallowAtom } from "../../kit/atoms";
import { inscriptionCount } from "../drawing/net-scene";
import { excerptOf } from "../layout/net-graph";
import { SCENARIO_RUN } from "../play/timeline";
import { toolAtom } from "./editor";
import { readNetAtom } from "./open-net";
import { playbackAtom } from "./playback";

// While a scenario plays on a large net, the canvas shows only the part that it uses.

/** A net with fewer inscriptions than this can be read whole, even above a scenario. */
const LEAST_INSCRIPTIONS = 12;

/** The names of the excerpt's transitions. There are none unless an excerpt is on offer. */
export const excerptNamesAtom = shallowAtom((get) => {
  const [{ timeline, document }, net] = [get(playbackAtom), get(readNetAtom)];
  const run = timeline.runs[timeline.run];
  if (run?.name !== SCENARIO_RUN || get(toolAtom) !== "fire" || inscriptionCount(net) < LEAST_INSCRIPTIONS)
    return [];
  // The run lacks an event that must be refused, and the script lacks what else the subject did.
  const steps = [...run.steps, ...(document.races?.shown?.script.steps ?? [])];
  return net.transitions
    .map(({ name }) => name)
    .filter((name) => steps.some((step) => step.transition === name));
});

export const wantsExcerptAtom = atom(true);

/** Absent while the whole net is on show. Its positions are not the text's, so it cannot be dragged. */
export const excerptAtom = atom((get) => {
  const names = get(excerptNamesAtom);
  return names.length > 0 && get(wantsExcerptAtom) ? excerptOf(get(readNetAtom), names) : undefined;
});
