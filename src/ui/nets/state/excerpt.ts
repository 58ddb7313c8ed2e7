import { atom } from "jotai/vanilla";
import type { Net } from "../../../nets/net";
import type { App } from "../../kit/app";
import { smallPrintOf } from "../drawing/net-scene";
import { excerptOf } from "../layout/excerpt";
import { SCENARIO_RUN } from "../play/timeline";
import { editorAtom } from "./editor";
import { netAtom } from "./open-net";
import { playbackAtom } from "./playback";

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

export const excerptAtom = atom<Excerpt>({
  isOffered: false,
  isDeclined: false,
  net: undefined,
  basis: undefined,
});

function update(app: App): void {
  const [{ timeline, document }, { net: whole }, before] = [
    app.get(playbackAtom),
    app.get(netAtom),
    app.get(excerptAtom),
  ];
  const run = timeline.runs[timeline.run];
  // The run lacks an event that must be refused, and the script what else the subject did.
  const steps =
    run?.name === SCENARIO_RUN ? [...run.steps, ...(document.races?.shown?.script.steps ?? [])] : [];
  const used = whole.transitions
    .map(({ name }) => name)
    .filter((name) => steps.some((step) => step.transition === name));
  const isOffered =
    used.length > 0 && app.get(editorAtom).tool === "fire" && smallPrintOf(whole) >= LEAST_SMALL_PRINT;
  const basis = isOffered && !before.isDeclined ? { whole, names: JSON.stringify(used) } : undefined;
  if (
    isOffered === before.isOffered &&
    basis?.whole === before.basis?.whole &&
    basis?.names === before.basis?.names
  )
    return;
  app.update(excerptAtom, { isOffered, basis, net: basis && excerptOf(whole, used) });
}

export function declineExcerpt(app: App, isDeclined: boolean): void {
  app.update(excerptAtom, { isDeclined });
  update(app);
}

export function startExcerpt(app: App): void {
  update(app);
  app.watch(playbackAtom, () => update(app));
  app.watch(editorAtom, ({ tool }, before) => tool !== before.tool && update(app));
}
