import { eventOf } from "../scenarios/scenario";
import type { State } from "../scenarios/space";
import { CANCELLED, type Trace, type TraceEntry } from "./trace";
import type { Fired } from "./verdict";
import { type Change, cancelled, keyOfWorld, type Progress, type Rules, started, type World } from "./worlds";

/** A net whose internal transitions never come to rest has no end of worlds. */
const MAX_WORLDS = 200_000;
const MAX_DEPTH = 2000;

export interface Firing extends Fired {
  to: State;
}

export interface Explanation {
  /** The index of the first mark that nothing explains, or the trace's length. */
  reached: number;
  /** All that may be so just before that mark. */
  worlds: World[];
  firings: Firing[];
  isUnspecified: boolean;
  /** The call of which the net says nothing, if that is why. */
  unanswered?: Progress;
}

export interface ExplainOptions {
  /** Drops an order as soon as it gives a call another outcome than the trace will. It is faster, but `reached` then says only whether all was explained. */
  looksAhead?: boolean;
  avoids?: (state: State) => boolean;
}

/**
 * The calls that timed out: each ends as a timeout does, and the clock jumped while it was under way. With each
 * are the marks at which its time may have run out: the last timer before its end, and the last of its own.
 */
export function timedOutIn(rules: Rules, trace: Trace): Map<number, number[]> {
  const timedOut = new Map<number, number[]>();
  if (trace.every(({ kind }) => kind !== "timer")) return timedOut;
  for (const [end, mark] of trace.entries()) {
    if (mark.kind !== "end") continue;
    const start = trace.findIndex((each) => each.kind === "start" && each.event === mark.event);
    if (start < 0 || !rules.isTimeout(mark.event, mark.text)) continue;
    const timers = ["", String(mark.event)]
      .map((text) =>
        trace.findLastIndex((each, at) => at < end && each.kind === "timer" && each.text === text),
      )
      .filter((at) => at > start);
    if (timers.length > 0) timedOut.set(mark.event, timers);
  }
  return timedOut;
}

/** A call that went ahead just as its timeout expired. */
interface Woken {
  call: number;
  outcome: string;
  /** The mark at which the clock jumped to that timeout. */
  jump: number;
}

/** Those that another call's end may have freed earlier. A loop that looks again after a timeout hides a lost wake-up so. */
export function wokenByTimeoutIn(rules: Rules, trace: Trace): Woken[] {
  if (trace.every(({ kind }) => kind !== "timer")) return [];
  return trace.flatMap((mark, end) => {
    if (mark.kind !== "end") return [];
    const { event: call, text: outcome } = mark;
    if (!rules.canTimeOut(call) || outcome === CANCELLED || rules.isTimeout(call, outcome)) return [];
    const start = trace.findIndex((each) => each.kind === "start" && each.event === call);
    const jump = trace.findLastIndex(({ kind, text }, at) => at < end && kind === "timer" && text === "");
    if (start < 0 || jump < start) return [];
    const isOwn = trace.slice(jump, end).some(({ kind, text }) => kind === "timer" && text === String(call));
    return isOwn && trace.slice(start, jump).some(({ kind }) => kind === "end")
      ? { call, outcome, jump }
      : [];
  });
}

/**
 * Looks for a firing order of the net that gives the trace. Transitions fire only when a mark needs them to,
 * and no world is tried twice at one mark.
 */
export function explain(
  rules: Rules,
  trace: Trace,
  { looksAhead, avoids }: ExplainOptions = {},
): Explanation {
  const endings = new Map(
    trace.flatMap((mark) => (mark.kind === "end" ? [[mark.event, mark.text] as const] : [])),
  );
  const timedOut = timedOutIn(rules, trace);
  const woken = wokenByTimeoutIn(rules, trace);
  const seen = new Set<string>();
  const path: Firing[] = [];
  let best: Explanation = { reached: -1, worlds: [], firings: [], isUnspecified: false };
  let unspecified: Explanation | undefined;
  const here = (world: World, at: number, isUnspecified: boolean): Explanation => ({
    reached: at,
    worlds: [world],
    firings: [...path],
    isUnspecified,
  });

  const past = (world: World, mark: TraceEntry): World | false => {
    const { state, calls } = world;
    if (mark.kind === "idle")
      return calls.every(({ outcome }) => outcome === undefined) && rules.isSettled(world) && world;
    if (mark.kind === "look") {
      const sights = rules.sights(state, mark.operation);
      return (sights.length === 0 || sights.includes(mark.text)) && world;
    }
    if (mark.kind === "end") {
      const ending = calls.find(({ call }) => call === mark.event);
      return ending?.outcome === mark.text && { state, calls: calls.filter((each) => each !== ending) };
    }
    if (mark.kind !== "start") return world;
    const { target } = eventOf(rules.scenario, mark.event);
    if (target === undefined) return started(world, mark.event);
    return (
      calls.some(({ call, outcome }) => call === target && outcome === undefined) && cancelled(world, target)
    );
  };

  const isHopeless = ({ world, call }: Change): boolean => {
    if (avoids?.(world.state)) return true;
    const outcome = looksAhead ? world.calls.find((each) => each.call === call)?.outcome : undefined;
    return outcome !== undefined && outcome !== endings.get(call as number);
  };

  const search = (world: World, at: number): boolean => {
    const mark = trace[at];
    if (!mark) best = here(world, at, false);
    if (!mark) return true;
    const mayFire =
      mark.kind === "end" ||
      mark.kind === "idle" ||
      (mark.kind === "timer" && timedOut.size + woken.length > 0);
    if (mayFire && seen.size === seen.add(`${at} ${keyOfWorld(world)}`).size) return false;
    if (seen.size > MAX_WORLDS || path.length > MAX_DEPTH) {
      unspecified ??= here(world, at, true);
      return false;
    }
    if (!looksAhead && at > best.reached) best = here(world, at, false);
    else if (at === best.reached) best.worlds.push(world);
    const wasOwed = ({ call, jump }: Woken): boolean =>
      jump === at && world.calls.some((each) => each.call === call && !rules.isWaiting(world, each));
    const next = !woken.some(wasOwed) && past(world, mark);
    if (next && search(next, at + 1)) return true;
    if (!mayFire) return false;

    const isOwn = ({ call }: Progress) => mark.kind === "end" && call === mark.event;
    const calls = [...world.calls.filter(isOwn), ...world.calls.filter((each) => !isOwn(each))];
    const unanswered = calls.find(
      (each) => (mark.kind === "idle" || isOwn(each)) && rules.isUnspecified(world.state, each),
    );
    if (unanswered) unspecified ??= { ...here(world, at, true), unanswered };
    const follow = (change: Change): boolean => {
      if (isHopeless(change)) return false;
      const { move, call } = change;
      if (move) path.push({ step: move.step, before: at, call, to: move.to });
      const isFound = search(change.world, at);
      if (move) path.pop();
      return isFound;
    };
    // A timeout takes effect when its timer expires, and so after every call that had ended by then.
    const changesOf = (progress: Progress): Change[] => {
      const changes = rules.changesOf(world, progress);
      const expires = timedOut.get(progress.call)?.includes(at);
      if (expires === undefined) return changes;
      const timeouts = expires ? rules.timeoutsOf(world, progress) : [];
      if (expires && timeouts.length === 0 && rules.isWaiting(world, progress))
        unspecified ??= { ...here(world, at, true), unanswered: progress };
      return [...timeouts, ...changes.filter((change) => !rules.timesOut(change))];
    };
    return calls.some((each) => changesOf(each).some(follow)) || rules.internalChanges(world).some(follow);
  };

  if (search({ state: rules.model.space.initial, calls: [] }, 0)) return best;
  return unspecified ?? { ...best, isUnspecified: rules.isCut };
}
