import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { withoutOption } from "../../../classroom/goals/choice";
import type { GoalOf } from "../../../classroom/goals/kinds";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { RemoveButton } from "../controls";
import { changeGoal } from "./authoring";

interface OptionsEditorProps {
  goal: GoalOf<"choice" | "several">;
  isRight(index: number): boolean;
  onRight(index: number, isOn: boolean): void;
  onRemove(index: number): void;
}

function OptionsEditor({ goal, isRight, onRight, onRemove }: OptionsEditorProps): ReactNode {
  const app = useApp();
  const { options } = goal;
  return (
    <>
      {options.map((option, index) => {
        const change = (part: Partial<typeof option>): void =>
          changeGoal(app, goal, { options: options.with(index, { ...option, ...part }) });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
          <div key={index} className="option-editor">
            <input
              type={goal.kind === "choice" ? "radio" : "checkbox"}
              name={goal.id}
              aria-label={`Option ${index + 1} is right`}
              checked={isRight(index)}
              onChange={({ target }) => onRight(index, target.checked)}
            />
            <Field label={`Option ${index + 1}`} value={option.text} onChange={(text) => change({ text })} />
            <RemoveButton
              label={`Remove option ${index + 1}`}
              what={`option ${index + 1}`}
              disabled={options.length <= 2}
              onRemove={() => onRemove(index)}
            />
            {!isRight(index) && (
              <Field
                label="Hint for those who pick it"
                value={option.hint ?? ""}
                onChange={(hint) => change({ hint })}
              />
            )}
          </div>
        );
      })}
      {!options.some((_, index) => isRight(index)) && <p className="aside">No option is marked as right.</p>}
      <Button look="quiet" onClick={() => changeGoal(app, goal, { options: [...options, { text: "" }] })}>
        <Plus /> Add an option
      </Button>
    </>
  );
}

export function ChoiceEditor({ goal }: { goal: GoalOf<"choice"> }): ReactNode {
  const app = useApp();
  return (
    <OptionsEditor
      goal={goal}
      isRight={(index) => index === goal.right}
      onRight={(right) => changeGoal(app, goal, { right })}
      onRemove={(index) => changeGoal(app, goal, withoutOption(goal, index))}
    />
  );
}

export function SeveralEditor({ goal }: { goal: GoalOf<"several"> }): ReactNode {
  const app = useApp();
  const { options } = goal;
  return (
    <OptionsEditor
      goal={goal}
      isRight={(index) => options[index]?.isRight === true}
      onRight={(index, isOn) =>
        changeGoal(app, goal, {
          options: options.map((each, at) => (at === index ? { ...each, isRight: isOn || undefined } : each)),
        })
      }
      onRemove={(index) => changeGoal(app, goal, { options: options.toSpliced(index, 1) })}
    />
  );
}
