import type { ApiModel } from "../scenarios/model";
import { eventOf, type Scenario } from "../scenarios/scenario";
import { explain } from "./explain";
import type { Trace } from "./trace";
import type { SemanticFailure } from "./verdict";
import { Rules } from "./worlds";

/**
 * Of a call that hangs: the operation that should have woken it, which is the first after which the net can
 * no longer leave it blocked, if any came after its start. Two lost wake-ups look alike, and only this tells them apart.
 */
export function wakerOf(model: ApiModel, scenario: Scenario, trace: Trace, failure: SemanticFailure): string {
  const { layer, call, mark: last } = failure;
  if (layer !== "liveness" || call === undefined) return "";
  const rules = new Rules(model, scenario, trace);
  const first = trace.findIndex((mark) => mark.kind === "start" && mark.event === call);
  let waker = "";
  for (let at = last - 1; at > first; at--) {
    const mark = trace[at];
    if (mark?.kind === "idle") break;
    if (mark?.kind !== "start") continue;
    const { worlds, reached } = explain(rules, [
      ...trace.slice(0, at + 1),
      { tick: 0, kind: "idle", text: "" },
    ]);
    const mayWait = worlds.some(
      (world) => rules.isSettled(world) && world.calls.some((each) => each.call === call && !each.outcome),
    );
    if (mayWait || reached !== at + 1) break;
    const { kind, operation } = eventOf(scenario, mark.event);
    waker = kind === "cancel" ? kind : operation;
  }
  return waker;
}
