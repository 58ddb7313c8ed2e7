import type { ReactNode } from "react";
import type { Goal } from "../../../classroom/goals/kinds";
import { MOST_BY_HAND } from "../../../classroom/goals/requirements";
import type { Shortfall } from "../../../classroom/marking/marks";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Options, TextLink } from "../controls";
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
  const options = shortfalls.slice(0, MOST_BY_HAND).map(({ key, text, isProved }) => ({
    value: key,
    text: text.replaceAll("`", ""),
    isCode: true,
    badge: isProved ? "proved infeasible" : undefined,
  }));
  return (
    <>
      {shortfalls.length > 0 && (
        <Options
          type="checkboxes"
          className="options bounded"
          legend={heading}
          options={options}
          value={goal.waived}
          onChange={waive}
        />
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
