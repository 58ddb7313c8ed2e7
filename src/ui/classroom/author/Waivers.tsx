import type { ReactNode } from "react";
import type { GoalReview } from "../../../classroom/goals";
import type { GoalOf } from "../../../workspace/exercise-schema";
import { useApp } from "../../kit/app";
import { Check, toggled } from "../../kit/controls/Check";
import { changeGoal } from "./authoring";

const MOST_SHOWN = 60;

export function Waivers({
  goal,
  review,
}: {
  goal: GoalOf<"criterion" | "mutation">;
  review: GoalReview | undefined;
}): ReactNode {
  const app = useApp();
  const shortfalls = review?.shortfalls ?? [];
  const proved = shortfalls.filter(({ key, isProved }) => isProved && !goal.waived.includes(key));
  const waive = (waived: string[]): void => changeGoal(app, { ...goal, waived });
  return (
    <>
      {shortfalls.length > 0 && (
        <fieldset className="options bounded">
          <legend>
            {goal.kind === "mutation"
              ? "Add a test, or waive an equivalent mutant"
              : "Add a test, or waive what is impossible"}
          </legend>
          {shortfalls.slice(0, MOST_SHOWN).map(({ key, text, isProved }) => (
            <Check
              key={key}
              isOn={goal.waived.includes(key)}
              onChange={(isOn) => waive(toggled(goal.waived, key, isOn))}
            >
              <code>{text.replaceAll("`", "")}</code>{" "}
              {isProved && <span className="badge good">proved infeasible</span>}
            </Check>
          ))}
        </fieldset>
      )}
      {proved.length > 1 && (
        <button
          type="button"
          className="button"
          onClick={() => waive([...goal.waived, ...proved.map(({ key }) => key)])}
        >
          Waive the {proved.length} that are proved infeasible
        </button>
      )}
      {goal.waived.length > 0 && (
        <p className="aside">
          {goal.waived.length} waived.{" "}
          <button type="button" className="text-link" onClick={() => waive([])}>
            Waive none
          </button>
        </p>
      )}
    </>
  );
}
