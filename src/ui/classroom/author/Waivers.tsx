import type { ReactNode } from "react";
import type { Goal } from "../../../classroom/goals/kinds";
import { MOST_BY_HAND } from "../../../classroom/goals/requirements";
import type { Shortfall } from "../../../classroom/marking/marks";
import { useApp } from "../../kit/app";
import { Check, toggled } from "../../kit/controls/Check";
import { Button, TextLink } from "../controls";
import { changeGoal } from "./authoring";

interface WaiversProps {
  goal: Extract<Goal, { waived: string[] }>;
  heading: string;
  shortfalls?: Shortfall[];
}

export function Waivers({ goal, heading, shortfalls = [] }: WaiversProps): ReactNode {
  const app = useApp();
  const proved = shortfalls.filter(({ key, isProved }) => isProved && !goal.waived.includes(key));
  const waive = (waived: string[]): void => changeGoal(app, goal, { waived });
  return (
    <>
      {shortfalls.length > 0 && (
        <fieldset className="options bounded">
          <legend>{heading}</legend>
          {shortfalls.slice(0, MOST_BY_HAND).map(({ key, text, isProved }) => (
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
        <Button onClick={() => waive([...goal.waived, ...proved.map(({ key }) => key)])}>
          Waive the {proved.length} that are proved infeasible
        </Button>
      )}
      {goal.waived.length > 0 && (
        <p className="aside">
          {goal.waived.length} waived. <TextLink onClick={() => waive([])}>Waive none</TextLink>
        </p>
      )}
    </>
  );
}
