import type { ReplyChange } from "../../../llm/exchange";
import { whyUseless } from "../../../llm/patience";
import { askUntilAdmitted, type RepairOptions } from "../../../llm/repair-loop";
import { RuntimeLost } from "../../../runtime/channel";
import type { RaceTarget } from "../../backends/backend";
import { type ConcretizationError, refusal, type StructuralFault } from "../../oracle/verdict";
import type { ApiModel } from "../../scenarios/model";
import type { Scenario } from "../../scenarios/scenario";
import type { JudgedRun } from "../../search/types";
import { confirm, judgeLlmTest } from "./judge";
import { complaintOf, omissionsOf, scenarioPrompt } from "./prompt";

const FAULT_NAMES: Record<StructuralFault, string> = {
  missing: "A missing event",
  doubled: "A doubled event",
  invented: "An invented event",
  relaxed: "A relaxed order",
  weakened: "A weakened outcome",
  crashed: "A broken test",
};

/** One reply's test, and what came of it. */
export interface ScenarioTestAttempt {
  test: string;
  /** Why the test was refused, if it was. */
  refusal?: ConcretizationError;
  /** The run of an admitted test, where the host can run it. */
  run?: JudgedRun;
}

/** Admits a test or refuses it. */
export async function examine(
  target: RaceTarget,
  model: ApiModel,
  scenario: Scenario,
  test: string,
  signal?: AbortSignal,
): Promise<ScenarioTestAttempt> {
  const trace = await target.run(scenario, test, signal).catch((error) => {
    if (!(error instanceof RuntimeLost)) throw error;
    return refusal("crashed", "The test brought Python down, or did not let it answer.");
  });
  if (!Array.isArray(trace)) return { test, refusal: trace };
  const claimed = judgeLlmTest(model, scenario, trace);
  const run = target.executor ? await confirm(model, target.executor, claimed, signal) : claimed;
  return run.verdict.kind === "concretizationError"
    ? { test, refusal: run.verdict }
    : { test, run: { ...run, llmTest: test } };
}

export function describeAttempt({ refusal, run }: ScenarioTestAttempt): string {
  if (refusal) return `Refused. ${FAULT_NAMES[refusal.fault]}: ${refusal.message}`;
  if (!run) return "Admitted by its structure. It has not been compiled or run.";
  return run.verdict.kind === "semanticFailure"
    ? `Admitted. It fails, and so do the same steps straight from the adapter. ${run.verdict.message}`
    : "Admitted. It passes.";
}

/** Asks for a scenario's test, and sends back why it was refused, until one is admitted or no repair is left. */
export function concretise(
  target: RaceTarget,
  model: ApiModel,
  scenario: Scenario,
  asking: RepairOptions<ScenarioTestAttempt>,
): Promise<ScenarioTestAttempt | undefined> {
  const { dialect } = target;
  const complaints = new Set<string>();
  return askUntilAdmitted(asking, scenarioPrompt(dialect, model, scenario), async (reply) => {
    const changes: ReplyChange[] = [];
    const test = dialect.read(reply, changes);
    const attempt = test
      ? await examine(target, model, scenario, test, asking.signal)
      : { test, refusal: refusal("crashed", whyUseless(reply, "test")) };
    asking.llm.patience?.note(reply, test !== "", "test");
    if (test && attempt.refusal && reply.isCut)
      attempt.refusal.message += " The reply was cut short at its limit of tokens.";
    if (attempt.refusal) complaints.add(complaintOf(test, attempt.refusal));
    return {
      attempt,
      changes,
      code: test,
      verdict: describeAttempt(attempt),
      repair:
        attempt.refusal &&
        scenarioPrompt(dialect, model, scenario, [
          ...complaints,
          ...(test ? omissionsOf(dialect, model, scenario, test) : []),
        ]),
    };
  });
}
