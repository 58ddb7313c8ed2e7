import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { withoutOption } from "../../../classroom/goals/choice";
import type { GoalOf } from "../../../classroom/goals/kinds";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { RemoveButton } from "../controls";
import { changeGoal } from "./authoring";

export function ChoiceEditor({ goal }: { goal: GoalOf<"choice"> }): ReactNode {
  const app = useApp();
  const { options, right } = goal;
  return (
    <>
      {options.map((option, index) => {
        const change = (part: Partial<typeof option>): void =>
          changeGoal(app, goal, { options: options.with(index, { ...option, ...part }) });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
          <div key={index} className="option-editor">
            <input
              type="radio"
              name={goal.id}
              aria-label={`Option ${index + 1} is right`}
              checked={right === index}
              onChange={() => changeGoal(app, goal, { right: index })}
            />
            <Field label={`Option ${index + 1}`} value={option.text} onChange={(text) => change({ text })} />
            <RemoveButton
              label={`Remove option ${index + 1}`}
              what={`option ${index + 1}`}
              disabled={options.length <= 2}
              onRemove={() => changeGoal(app, goal, withoutOption(goal, index))}
            />
            {right !== index && (
              <Field
                label="Hint for those who pick it"
                value={option.hint ?? ""}
                onChange={(hint) => change({ hint })}
              />
            )}
          </div>
        );
      })}
      {!options[right] && <p className="aside">No option is marked as right.</p>}
      <Button look="quiet" onClick={() => changeGoal(app, goal, { options: [...options, { text: "" }] })}>
        <Plus /> Add an option
      </Button>
    </>
  );
}
