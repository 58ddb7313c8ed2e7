import { atom } from "jotai/vanilla";
import type { CheckedNet } from "../../../nets/check";
import { type DisabledReason, whyDisabled } from "../../../nets/explain";
import { brokenInvariants, enabledSteps, type Firing, fire } from "../../../nets/firing";
import type { Marking } from "../../../nets/marking";
import { NetError, type Step } from "../../../nets/net";
import type { NetDocument } from "../../../races/net-document";
import { atomWithLast } from "../../kit/atoms";
import { stepsOf, type Timeline, timelineOf } from "../play/timeline";
import { documentAtom } from "./documents";
import { netAtom } from "./open-net";

export const MAX_BINDINGS = 50;

/** The marking on show, and what it allows. */
export interface Moment {
  checked: CheckedNet;
  marking: Marking;
  /** By transition, up to `MAX_BINDINGS` each. One that is disabled is absent. */
  enabled: Map<string, Step[]>;
  /** By transition, filled in as they are asked for. */
  reasons: Map<string, DisabledReason[]>;
  /** Indices of invariants. */
  broken: number[];
  /** The message of a limit of the language that the net has exceeded. */
  fault?: string;
}

interface Playback {
  document: NetDocument;
  /** Its step is never past the firings. */
  timeline: Timeline;
  /** The steps of the run, as far as they fire. */
  firings: Firing[];
  /** Absent if the net cannot run. */
  moment?: Moment;
}

/** A limit of the language is the user's to act on. Any other error is ours, and is thrown on. */
export function describeFault(error: unknown): string {
  if (!(error instanceof NetError)) throw error;
  return error.message;
}

/** What a disabled transition lacks, and where. */
export function reasonsAgainst(moment: Moment, name: string): DisabledReason[] {
  const { checked, marking, reasons } = moment;
  try {
    if (!reasons.has(name)) reasons.set(name, whyDisabled(checked, marking, name));
  } catch (error) {
    noteFault(moment, name, error);
  }
  return reasons.get(name) ?? [];
}

function noteFault({ reasons }: Moment, name: string, error: unknown): string {
  const message = describeFault(error);
  reasons.set(name, [{ element: { kind: "transition", name }, message }]);
  return message;
}

/** Reuses the firings that the run shares with the one before. */
function firingsOf(checked: CheckedNet, steps: Step[], before: Playback | undefined): Firing[] {
  const known = before?.moment?.checked === checked ? before.firings : [];
  const earlier = before ? stepsOf(before.timeline) : [];
  const parting = known.findIndex((_, index) => earlier[index] !== steps[index]);
  const firings = known.slice(0, parting < 0 ? undefined : parting);
  try {
    for (const step of steps.slice(firings.length)) {
      const firing = fire(checked, firings.at(-1)?.marking ?? checked.initial, step);
      if (!firing) break;
      firings.push(firing);
    }
  } catch (error) {
    // The marking at which the run breaks off reports the limit itself.
    if (!(error instanceof NetError)) throw error;
  }
  return firings;
}

function momentAt(checked: CheckedNet, marking: Marking): Moment {
  const moment: Moment = { checked, marking, enabled: new Map(), reasons: new Map(), broken: [] };
  for (const { name } of checked.source.transitions)
    try {
      const steps = enabledSteps(checked, marking, name, MAX_BINDINGS);
      if (steps.length > 0) moment.enabled.set(name, steps);
    } catch (error) {
      moment.fault = noteFault(moment, name, error);
    }
  try {
    moment.broken = brokenInvariants(checked, marking);
  } catch (error) {
    moment.fault = describeFault(error);
  }
  return moment;
}

export const playbackAtom = atomWithLast<Playback>((get, before) => {
  const [document, { checked }] = [get(documentAtom), get(netAtom)];
  const stored = timelineOf(document);
  const firings = checked ? firingsOf(checked, stepsOf(stored), before) : [];
  const timeline = { ...stored, step: Math.min(stored.step, firings.length) };
  if (!checked) return { document, timeline, firings };
  const marking = firings[timeline.step - 1]?.marking ?? checked.initial;
  const isSame = before?.moment?.checked === checked && before.moment.marking === marking;
  return { document, timeline, firings, moment: isSame ? before.moment : momentAt(checked, marking) };
});

export const momentAtom = atom((get) => get(playbackAtom).moment);
