import { create } from "zustand";
import type { Net } from "../../../nets/net";
import { smallPrintOf } from "../drawing/net-scene";
import { excerptOf } from "../layout/excerpt";
import { SCENARIO_RUN } from "../play/timeline";
import { useEditor } from "./editor";
import { useNet } from "./open-net";
import { usePlayback } from "./playback";

/** A net with less small print than this can be read whole, even above a scenario. */
const LEAST_SMALL_PRINT = 12;

/** While a scenario plays on a large net, the canvas shows only the part that it uses. */
interface Excerpt {
  /** Whether there is such a part. */
  isOffered: boolean;
  isDeclined: boolean;
  /** Absent while the whole net is on show. Its positions are not the text's, so it cannot be dragged. */
  net: Net | undefined;
  /** What it was made from. */
  basis: { whole: Net; names: string } | undefined;
}

export const useExcerpt = create<Excerpt>(() => ({
  isOffered: false,
  isDeclined: false,
  net: undefined,
  basis: undefined,
}));

function update(): void {
  const [{ timeline, document }, { net: whole }, before] = [
    usePlayback.getState(),
    useNet.getState(),
    useExcerpt.getState(),
  ];
  const run = timeline.runs[timeline.run];
  // The run lacks an event that must be refused, and the script what else the subject did.
  const steps =
    run?.name === SCENARIO_RUN ? [...run.steps, ...(document.races?.shown?.script.steps ?? [])] : [];
  const used = whole.transitions
    .map(({ name }) => name)
    .filter((name) => steps.some((step) => step.transition === name));
  const isOffered =
    used.length > 0 && useEditor.getState().tool === "fire" && smallPrintOf(whole) >= LEAST_SMALL_PRINT;
  const basis = isOffered && !before.isDeclined ? { whole, names: JSON.stringify(used) } : undefined;
  if (
    isOffered === before.isOffered &&
    basis?.whole === before.basis?.whole &&
    basis?.names === before.basis?.names
  )
    return;
  useExcerpt.setState({ isOffered, basis, net: basis && excerptOf(whole, used) });
}

export function declineExcerpt(isDeclined: boolean): void {
  useExcerpt.setState({ isDeclined });
  update();
}

update();
usePlayback.subscribe(update);
useEditor.subscribe(({ tool }, before) => tool !== before.tool && update());
