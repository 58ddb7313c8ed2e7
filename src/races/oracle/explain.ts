import { eventOf } from "../scenarios/scenario";
import type { State } from "../scenarios/space";
import {
  type CallProgress,
  type Configuration,
  cancelled,
  keyOfConfig,
  type Successor,
  type SuccessorRules,
  started,
} from "./configurations";
import { CANCELLED, type Trace, type TraceEntry } from "./trace";
import type { Fired } from "./verdict";

/** A net whose internal transitions never come to rest has infinitely many configurations. */
const MAX_CONFIGS = 200_000;
/** Another tour is cheaper than a long search for one. */
const MAX_TOUR_CONFIGS = 5000;
const MAX_DEPTH = 2000;

export interface Firing extends Fired {
  to: State;
}

export interface Explanation {
  /** The index of the first entry that nothing explains, or the trace's length. */
  reached: number;
  /** Every configuration that explains the trace up to that entry. */
  configs: Configuration[];
  firings: Firing[];
  isUnspecified: boolean;
  /** The call of which the net says nothing, if that is why. */
  unanswered?: CallProgress;
}

export interface ExplainOptions {
  /** Drops an order as soon as it gives a call another outcome than the trace will. It is faster, but `reached` then says only whether all was explained. */
  looksAhead?: boolean;
  avoids?: (state: State) => boolean;
}

/**
 * The calls that timed out: each ends as a timeout does, and the clock jumped while it was under way. With each
 * are the entries at which its time may have run out: the last timer before its end, and the last of its own.
 */
export function timedOutIn(rules: SuccessorRules, trace: Trace): Map<number, number[]> {
  const timedOut = new Map<number, number[]>();
  if (trace.every(({ kind }) => kind !== "timer")) return timedOut;
  for (const [end, entry] of trace.entries()) {
    if (entry.kind !== "end") continue;
    const start = trace.findIndex((each) => each.kind === "start" && each.event === entry.event);
    if (start < 0 || !rules.isTimeout(entry.event, entry.text)) continue;
    const timers = ["", String(entry.event)]
      .map((text) =>
        trace.findLastIndex((each, at) => at < end && each.kind === "timer" && each.text === text),
      )
      .filter((at) => at > start);
    if (timers.length > 0) timedOut.set(entry.event, timers);
  }
  return timedOut;
}

/** A call that went ahead just as its timeout expired. */
interface Woken {
  call: number;
  outcome: string;
  /** The entry at which the clock jumped to that timeout. */
  jump: number;
}

/** Calls that went ahead at their timeout, though an earlier end may have freed them. That can hide a lost wake-up. */
export function wokenByTimeoutIn(rules: SuccessorRules, trace: Trace): Woken[] {
  if (trace.every(({ kind }) => kind !== "timer")) return [];
  return trace.flatMap((entry, end) => {
    if (entry.kind !== "end") return [];
    const { event: call, text: outcome } = entry;
    const start = trace.findIndex((each) => each.kind === "start" && each.event === call);
    if (start < 0 || !rules.canTimeOut(call) || outcome === CANCELLED || rules.isTimeout(call, outcome))
      return [];
    const jump = trace.findLastIndex(({ kind, text }, at) => at < end && kind === "timer" && text === "");
    if (jump < start) return [];
    const isOwn = trace.slice(jump, end).some(({ kind, text }) => kind === "timer" && text === String(call));
    return isOwn && trace.slice(start, jump).some(({ kind }) => kind === "end")
      ? { call, outcome, jump }
      : [];
  });
}

/**
 * Looks for a firing order of the net that gives the trace. Transitions fire only when an entry needs them to,
 * and no configuration is tried twice at one entry.
 */
export function explain(
  rules: SuccessorRules,
  trace: Trace,
  { looksAhead, avoids }: ExplainOptions = {},
): Explanation {
  const endings = new Map(
    trace.flatMap((entry) => (entry.kind === "end" ? [[entry.event, entry.text] as const] : [])),
  );
  const timedOut = timedOutIn(rules, trace);
  const woken = wokenByTimeoutIn(rules, trace);
  const maxConfigs = rules.scenario.isTour ? MAX_TOUR_CONFIGS : MAX_CONFIGS;
  const seen = new Set<string>();
  const path: Firing[] = [];
  let best: Explanation = { reached: -1, configs: [], firings: [], isUnspecified: false };
  let unspecified: Explanation | undefined;
  const here = (config: Configuration, at: number, isUnspecified: boolean): Explanation => ({
    reached: at,
    configs: [config],
    firings: [...path],
    isUnspecified,
  });

  const past = (config: Configuration, entry: TraceEntry): Configuration | false => {
    const { state, calls } = config;
    if (entry.kind === "idle")
      return calls.every(({ outcome }) => outcome === undefined) && rules.isSettled(config) && config;
    if (entry.kind === "look") {
      const observations = rules.observations(state, entry.operation);
      return (observations.length === 0 || observations.includes(entry.text)) && config;
    }
    if (entry.kind === "end") {
      const ending = calls.find(({ call }) => call === entry.event);
      return ending?.outcome === entry.text && { state, calls: calls.filter((each) => each !== ending) };
    }
    if (entry.kind !== "start") return config;
    const { target } = eventOf(rules.scenario, entry.event);
    if (target === undefined) return started(config, entry.event);
    return (
      calls.some(({ call, outcome }) => call === target && outcome === undefined) && cancelled(config, target)
    );
  };

  const isHopeless = ({ config, call }: Successor): boolean => {
    if (avoids?.(config.state)) return true;
    const outcome = looksAhead ? config.calls.find((each) => each.call === call)?.outcome : undefined;
    return outcome !== undefined && outcome !== endings.get(call as number);
  };

  const search = (config: Configuration, at: number): boolean => {
    const entry = trace[at];
    if (!entry) best = here(config, at, false);
    if (!entry) return true;
    const mayFire =
      entry.kind === "end" ||
      entry.kind === "idle" ||
      (entry.kind === "timer" && timedOut.size + woken.length > 0);
    if (mayFire && seen.size === seen.add(`${at} ${keyOfConfig(config)}`).size) return false;
    if (seen.size > maxConfigs || path.length > MAX_DEPTH) {
      unspecified ??= here(config, at, true);
      return false;
    }
    if (!looksAhead && at > best.reached) best = here(config, at, false);
    else if (at === best.reached) best.configs.push(config);
    const wasOwed = ({ call, jump }: Woken): boolean =>
      jump === at && config.calls.some((each) => each.call === call && !rules.isWaiting(config, each));
    const next = !woken.some(wasOwed) && past(config, entry);
    if (next && search(next, at + 1)) return true;
    if (!mayFire) return false;

    const isOwn = ({ call }: CallProgress) => entry.kind === "end" && call === entry.event;
    const calls = [...config.calls.filter(isOwn), ...config.calls.filter((each) => !isOwn(each))];
    const mustAnswer = (each: CallProgress) =>
      entry.kind === "idle" || isOwn(each) || rules.operationOf(each.call).isOpenEnded;
    const unanswered = calls.find((each) => mustAnswer(each) && rules.isUnspecified(config.state, each));
    if (unanswered) unspecified ??= { ...here(config, at, true), unanswered };
    const follow = (change: Successor): boolean => {
      if (isHopeless(change)) return false;
      const { move, call } = change;
      if (move) path.push({ step: move.step, before: at, call, to: move.to });
      const isFound = search(change.config, at);
      if (move) path.pop();
      return isFound;
    };
    // A timeout takes effect when its timer expires, and so after every call that had ended by then.
    const changesOf = (progress: CallProgress): Successor[] => {
      const changes = rules.changesOf(config, progress);
      const expires = timedOut.get(progress.call)?.includes(at);
      if (expires === undefined) return changes;
      const timeouts = expires ? rules.timeoutsOf(config, progress) : [];
      if (expires && timeouts.length === 0 && rules.isWaiting(config, progress))
        unspecified ??= { ...here(config, at, true), unanswered: progress };
      return [...timeouts, ...changes.filter((change) => !rules.timesOut(change))];
    };
    return calls.some((each) => changesOf(each).some(follow)) || rules.internalChanges(config).some(follow);
  };

  if (search({ state: rules.model.space.initial, calls: [] }, 0)) return best;
  return unspecified ?? { ...best, isUnspecified: rules.isCut };
}
