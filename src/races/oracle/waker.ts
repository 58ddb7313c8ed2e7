import type { ApiModel } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import { Rules } from "./configs";
import { explain } from "./explain";
import type { Trace } from "./trace";
import type { SemanticFailure } from "./verdict";

/**
 * For a call that hangs, finds the operation that should have woken it, which is the first after which the net can
 * no longer leave it blocked, if any came after its start. Two lost wake-ups look alike, and only this tells them apart.
 */
export function wakerOf(model: ApiModel, scenario: Scenario, trace: Trace, failure: SemanticFailure): string {
  const { layer, call, entryIndex: last } = failure;
  if (layer !== "liveness" || call === undefined) return "";
  const rules = new Rules(model, scenario, trace);
  const first = trace.findIndex((entry) => entry.kind === "start" && entry.event === call);
  let waker = "";
  for (let at = last - 1; at > first; at--) {
    const entry = trace[at];
    if (entry?.kind === "idle") break;
    if (entry?.kind !== "start") continue;
    const { configs, reached } = explain(rules, [
      ...trace.slice(0, at + 1),
      { tick: 0, kind: "idle", text: "" },
    ]);
    const mayWait = configs.some(
      (config) => rules.isSettled(config) && config.calls.some((each) => each.call === call && !each.outcome),
    );
    if (mayWait || reached !== at + 1) break;
    const { kind, operation } = eventOf(scenario, entry.event);
    waker = kind === "cancel" ? kind : operation;
  }
  return waker;
}
