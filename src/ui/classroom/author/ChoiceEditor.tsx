import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { withoutOption } from "../../../classroom/goals";
import type { GoalOf } from "../../../workspace/exercise-schema";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { IconButton } from "../../kit/controls/IconButton";
import { undoable } from "../../workspace/undo";
import { changeGoal } from "./authoring";

export function ChoiceEditor({ goal }: { goal: GoalOf<"choice"> }): ReactNode {
  const app = useApp();
  const { options, right } = goal;
  const remove = (index: number): void =>
    undoable(app, `Removed option ${index + 1}.`, () => changeGoal(app, withoutOption(goal, index)));
  return (
    <>
      <Field
        label="Question"
        value={goal.question}
        onChange={(question) => changeGoal(app, { ...goal, question })}
      />
      {options.map((option, index) => {
        const change = (part: Partial<typeof option>): void =>
          changeGoal(app, { ...goal, options: options.with(index, { ...option, ...part }) });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
          <div key={index} className="option-editor">
            <input
              type="radio"
              name={goal.id}
              aria-label={`Option ${index + 1} is right`}
              checked={right === index}
              onChange={() => changeGoal(app, { ...goal, right: index })}
            />
            <Field label={`Option ${index + 1}`} value={option.text} onChange={(text) => change({ text })} />
            <IconButton
              label={`Remove option ${index + 1}`}
              disabled={options.length <= 2}
              onClick={() => remove(index)}
            >
              <Trash2 />
            </IconButton>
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
      <button
        type="button"
        className="button quiet"
        onClick={() => changeGoal(app, { ...goal, options: [...options, { text: "" }] })}
      >
        <Plus /> Add an option
      </button>
    </>
  );
}
