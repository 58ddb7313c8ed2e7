import { MAIN_TASK } from "../scenarios/build";
import { type ApiModel, isOpenEnded } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import type { State } from "../scenarios/space";
import type { Failure, JudgedRun, Trial } from "../search/types";
import { type Configuration, SuccessorRules } from "./configurations";
import { type Explanation, explain, type Firing, timedOutIn, wokenByTimeoutIn } from "./explain";
import { lanesOf } from "./lanes";
import { checkStructure } from "./structure";
import { BLOCKED, CANCELLED, type Trace, type TraceEntry } from "./trace";
import type { Fired, Pass, SemanticFailure, Verdict } from "./verdict";

type Diagnosis = Omit<SemanticFailure, "kind" | "entryIndex" | "firings">;

export const TOO_MANY_ORDERS = "a point with too many firing orders to try";

const IDLE: TraceEntry = { tick: 0, kind: "idle", text: "" };
/** Every call that is under way takes effect, and then one ends that never began. */
const DEAD_END: Trace = [IDLE, { tick: 0, kind: "end", event: 0, text: "" }];

/** The states stay behind, since a verdict must be plain data. */
function plain(firings: Firing[]): Fired[] {
  return firings.map(({ step, before, call }) => ({ step, before, call }));
}

function failure(diagnosis: Diagnosis, entryIndex: number, firings: Firing[]): SemanticFailure {
  return { kind: "semanticFailure", ...diagnosis, entryIndex, firings: plain(firings) };
}

function either(outcomes: string[]): string {
  return outcomes.length > 1 ? `${outcomes.slice(0, -1).join(", ")} or ${outcomes.at(-1)}` : `${outcomes[0]}`;
}

function outcomesOf(configs: Configuration[], id: number): string[] {
  return [
    ...new Set(configs.flatMap(({ calls }) => calls.find(({ call }) => call === id)?.outcome ?? [])),
  ].sort();
}

function withoutOwnTimer(entry: TraceEntry): TraceEntry {
  return entry.kind === "timer" ? { ...entry, text: "" } : entry;
}

function diagnose(
  rules: SuccessorRules,
  trace: Trace,
  entry: TraceEntry,
  configs: Configuration[],
): Diagnosis {
  const lanes = lanesOf(rules.scenario, trace, isOpenEnded(rules.model));
  /** As the timeline shows it, such as `B's wait()`. */
  const nameOf = (call: number): string =>
    `${lanes.get(call) === MAIN_TASK ? "The main task" : lanes.get(call)}'s ${eventOf(rules.scenario, call).label}`;
  const hang = (call: number, what: string, allowed: string[]): Diagnosis => {
    const event = eventOf(rules.scenario, call);
    const message = `${nameOf(call)} ${what}`;
    return { layer: "liveness", message, call, operation: event.operation, seen: BLOCKED, allowed };
  };
  const woken = wokenByTimeoutIn(rules, trace).find(
    ({ call, jump }) => trace[jump] === entry || (entry.kind === "end" && entry.event === call),
  );
  // With several waiters, an order in which another was served can explain the jump, and fail only at the end.
  const isOnlyLate =
    woken &&
    entry.kind === "end" &&
    explain(rules, trace.map(withoutOwnTimer)).reached > trace.indexOf(entry);
  if (woken && (entry.kind === "timer" || isOnlyLate)) {
    const what = `was never woken, and went on only when its timeout expired. It should have ended in ${woken.outcome} before.`;
    return { ...hang(woken.call, what, [woken.outcome]), isWokenByTimeout: true };
  }
  if (entry.kind === "look") {
    const { operation, text: seen } = entry;
    const allowed = [...new Set(configs.flatMap(({ state }) => rules.observations(state, operation)))].sort();
    const message = `${operation} is ${seen}, where the net allows ${either(allowed)}.`;
    return { layer: "invariant", message, operation, seen, allowed };
  }
  if (entry.kind === "end") {
    const event = eventOf(rules.scenario, entry.event);
    const outcomes = outcomesOf(configs, event.id);
    // This call may have been given what was owed to another, whose timeout has yet to show.
    for (const call of timedOutIn(rules, trace).keys()) {
      const owed = outcomesOf(configs, call).filter((outcome) => !rules.isTimeout(call, outcome));
      const isOwed = (config: Configuration) =>
        outcomesOf([config], call).some((each) => owed.includes(each));
      if (call === event.id ? owed.length === 0 : !configs.every(isOwed)) continue;
      const end = trace.find((each) => each.kind === "end" && each.event === call);
      return hang(
        call,
        `was never woken, and timed out in ${end?.text}. It should have ended in ${either(owed)}.`,
        owed,
      );
    }
    const expected =
      outcomes.length > 0 ? `only ${either(outcomes)} was possible` : "it should still be waiting";
    return {
      layer: "outcome",
      message: `${nameOf(event.id)} ended in ${entry.text}, but ${expected}.`,
      call: event.id,
      operation: event.operation,
      seen: entry.text,
      allowed: outcomes.length > 0 ? outcomes : [BLOCKED],
    };
  }
  // The call to blame is one that has ended in the settled configuration that comes closest to what was seen.
  const endedIn = ({ calls }: Configuration) => calls.filter(({ outcome }) => outcome !== undefined);
  const settled = configs.filter((config) => rules.isSettled(config) && endedIn(config).length > 0);
  const [closest] = settled.sort((a, b) => endedIn(a).length - endedIn(b).length);
  const call = closest && endedIn(closest)[0]?.call;
  if (!call)
    return { layer: "liveness", message: "The loop is idle, where the net has more to do.", allowed: [] };
  const allowed = outcomesOf(settled, call);
  const should = allowed.join() === CANCELLED ? "have been cancelled" : `have ended in ${either(allowed)}`;
  return hang(call, `is blocked and nothing is left to wake it. It should ${should}.`, allowed);
}

/** Cancelling a call that has ended does nothing, in any language. */
function withoutLateCancels(scenario: Scenario, trace: Trace): Trace {
  const open = new Set<number>();
  return trace.map((entry) => {
    if (entry.kind === "end") open.delete(entry.event);
    if (entry.kind !== "start") return entry;
    const { target } = eventOf(scenario, entry.event);
    open.add(entry.event);
    return target === undefined || open.has(target) ? entry : { ...entry, kind: "skip" };
  });
}

function brokenInvariant(
  rules: SuccessorRules,
  trace: Trace,
  { firings }: Explanation,
): SemanticFailure | undefined {
  const { space, net } = rules.model;
  const avoids = (state: State) => space.brokenIn(state).length > 0;
  const at = firings.findIndex(({ to }) => avoids(to));
  const firing = firings[at];
  if (!firing || explain(rules, trace, { looksAhead: true, avoids }).reached === trace.length)
    return undefined;
  const { name, condition } = net.source.invariants[space.brokenIn(firing.to)[0] as number] ?? {};
  const message = `The run breaks the net's invariant "${name || condition}".`;
  return failure({ layer: "invariant", message, allowed: [] }, firing.before, firings.slice(0, at + 1));
}

function judgedUpTo(scenario: Scenario, { firings, reached, unanswered }: Explanation): Pass {
  const kind = unanswered?.cancel ? "cancel" : unanswered?.task === undefined ? "call" : "timeout";
  const obstacle = unanswered
    ? `a ${kind} of ${eventOf(scenario, unanswered.call).operation} for which no transition is enabled`
    : TOO_MANY_ORDERS;
  return { kind: "pass", firings: plain(firings), unspecified: reached, obstacle };
}

/**
 * The four layers: structure, outcomes, invariants and liveness. A run passes if some firing order of the net
 * gives all that its trace shows.
 */
export function judgeTrace(
  model: ApiModel,
  scenario: Scenario,
  whole: Trace,
  { isLlmTest = false } = {},
): Verdict {
  const cut = whole.findIndex(({ kind }) => kind === "broken" || kind === "stuck" || kind === "error");
  const last = whole[cut];
  const error = checkStructure(model, scenario, last ? whole.slice(0, cut + 1) : whole, isLlmTest);
  // An adapter may raise only because the subject has gone wrong already, so the run up to there is judged.
  const hasRaised = last?.kind === "error" && !isLlmTest && error?.message === last.text;
  if (error && !hasRaised) return error;
  const trace = withoutLateCancels(scenario, cut < 0 ? whole : whole.slice(0, cut));
  const rules = new SuccessorRules(model, scenario, trace);
  const quick = explain(rules, trace, { looksAhead: true });
  const found = quick.reached === trace.length ? quick : explain(rules, trace);
  const { reached, configs, firings, isUnspecified } = found;
  const unexplained = trace[reached];
  const declined = trace.findIndex(({ kind }) => kind === "declined");
  if (declined >= 0 && unexplained && reached > declined)
    return {
      kind: "pass",
      firings: plain(firings),
      unspecified: declined,
      obstacle: "a call that gave up at a busy lock",
    };
  if (unexplained && !isUnspecified)
    return failure(diagnose(rules, trace, unexplained, configs), reached, firings);
  if (last) {
    // A call that the net says nothing of may break anything. No order explains the last entry, so all are tried.
    const after = explain(rules, [...trace, ...DEAD_END]);
    if (after.unanswered) return judgedUpTo(scenario, after);
    if (error) return error;
    const isStuck = last.kind === "stuck";
    const message = `${isStuck ? "The subject never gave control back" : "An invariant of the adapter is broken"}: ${last.text}`;
    return failure({ layer: isStuck ? "liveness" : "invariant", message, allowed: [] }, cut, firings);
  }
  if (isUnspecified) return judgedUpTo(scenario, found);
  return brokenInvariant(rules, trace, found) ?? { kind: "pass", firings: plain(firings) };
}

export function judgeRun(model: ApiModel, { scenario, schedule }: Trial, trace: Trace): JudgedRun {
  const kept = trace.filter(({ kind }) => kind !== "branch");
  return { scenario, schedule, trace: kept, verdict: judgeTrace(model, scenario, kept) };
}

/**
 * For a call that hangs, finds the operation that should have woken it, which is the first after which the net can
 * no longer leave it blocked, if any came after its start. Two lost wake-ups look alike, and only this tells them apart.
 */
export function wakerOf(model: ApiModel, { scenario, trace, verdict }: Failure): string {
  const { layer, call, entryIndex: last } = verdict;
  if (layer !== "liveness" || call === undefined) return "";
  const rules = new SuccessorRules(model, scenario, trace);
  const first = trace.findIndex((entry) => entry.kind === "start" && entry.event === call);
  let waker = "";
  for (let at = last - 1; at > first; at--) {
    const entry = trace[at];
    if (entry?.kind === "idle") break;
    if (entry?.kind !== "start") continue;
    const { configs, reached } = explain(rules, [...trace.slice(0, at + 1), IDLE]);
    const mayWait = configs.some(
      (config) => rules.isSettled(config) && config.calls.some((each) => each.call === call && !each.outcome),
    );
    if (mayWait || reached !== at + 1) break;
    const { kind, operation } = eventOf(scenario, entry.event);
    waker = kind === "cancel" ? kind : operation;
  }
  return waker;
}
