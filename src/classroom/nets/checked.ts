import { CannotRun } from "../../base/errors";
import { type CheckedNet, checkNet } from "../../nets/check";
import { locate, parseNet } from "../../nets/text/parse";
import type { BaseTask } from "../task";

/** Throws `CannotRun` for a mistake of the author's. */
export function checkedNetOf({ net }: Pick<BaseTask, "net">): CheckedNet {
  if (!net) throw new CannotRun("It has no net.");
  const parsed = parseNet(net.text);
  const { checked, problems } = checkNet(parsed.net);
  const [problem] = [...parsed.problems, ...problems.map((each) => locate(parsed, each))];
  if (checked && !problem) return checked;
  throw new CannotRun(`The net has a mistake in line ${problem?.line}: ${problem?.message}`);
}
