import { CannotRun } from "../../base/errors";
import { type CheckedNet, checkNet } from "../../nets/check";
import { NetError } from "../../nets/net";
import { locate, parseNet } from "../../nets/text/parse";
import { type ApiModel, readApiModel } from "../../races/scenarios/model";
import type { TaskNet } from "../../workspace/exercise-schema";

// Each throws `CannotRun` for a mistake of the author's.

export function checkedNetOf({ text }: TaskNet): CheckedNet {
  const parsed = parseNet(text);
  const { checked, problems } = checkNet(parsed.net);
  const [problem] = [...parsed.problems, ...problems.map((each) => locate(parsed, each))];
  if (checked && !problem) return checked;
  throw new CannotRun(`The net has a mistake in line ${problem?.line}: ${problem?.message}`);
}

/** The net with this as its only invariant. */
export function watching({ source }: CheckedNet, condition: string): CheckedNet {
  if (!condition.trim()) throw new CannotRun("Write the condition.");
  const { checked, problems } = checkNet({ ...source, invariants: [{ condition }] });
  if (checked && problems.length === 0) return checked;
  throw new CannotRun(`The condition has a mistake: ${problems[0]?.message}`);
}

export function modelOf(net: CheckedNet): ApiModel {
  try {
    return readApiModel(net);
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    throw new CannotRun(`The net does not describe an API. ${error.message}`);
  }
}
