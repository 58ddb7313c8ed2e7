import { CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { type FormField, MAX_POINTS } from "../../../classroom/goals/fields";
import { type Goal, kindOf } from "../../../classroom/goals/kinds";
import type { GoalReview } from "../../../classroom/marking/marks";
import type { Task } from "../../../classroom/schema";
import type { TaskCode } from "../../../classroom/task-code";
import { CRITERION_WORDS, type Criterion } from "../../../paths/criteria/names";
import { isEqual } from "../../../workspace/undo/change";
import { useApp } from "../../kit/app";
import { RemoveButton } from "../controls";
import { changeTask } from "./authoring";
import { GoalField } from "./GoalField";
import { Waivers } from "./Waivers";

interface GoalEditorProps {
  goal: Goal;
  task: Task;
  code: TaskCode;
  review: GoalReview | undefined;
  isStale: boolean;
}

/** Another criterion has other paths, so a change puts the goal's other fields back to their defaults. */
function criterionField(goal: Goal): FormField<Goal>[] {
  if (!("criterion" in goal)) return [];
  const { criteria = [], defaults } = kindOf(goal);
  const set = (value: string) => ({ ...defaults(value as Criterion), criterion: value as Criterion });
  const hasChosen = !isEqual(goal, { ...goal, ...set(goal.criterion) });
  const undoMessage = hasChosen ? "Cleared the goal's paths, which were of another criterion." : undefined;
  const options = criteria.map((value) => ({ value, text: CRITERION_WORDS[value].name }));
  return [
    { type: "select", label: "Criterion of the goal", value: goal.criterion, options, set, undoMessage },
  ];
}

/** These are narrow enough to share a row. */
function isNarrow({ type }: FormField<Goal>): boolean {
  return type === "select" || type === "number";
}

export function GoalEditor({ goal, task, code, review, isStale }: GoalEditorProps): ReactNode {
  const app = useApp();
  const { name, form, waiverHeading } = kindOf(goal);
  const fields: FormField<Goal>[] = [
    ...criterionField(goal),
    ...form(goal, code),
    {
      type: "number",
      label: "Points",
      min: 0,
      max: MAX_POINTS,
      value: goal.points,
      set: (points) => ({ points }),
    },
  ];
  const draw = (field: FormField<Goal>): ReactNode => (
    <GoalField key={field.label} field={field} goal={goal} task={task} />
  );
  return (
    <li className="goal-editor">
      <div className="goal-title">
        <strong>{name}</strong>
        <RemoveButton
          label="Remove this goal"
          what={`the goal "${name}"`}
          onRemove={() => changeTask(app, { goals: task.goals.filter(({ id }) => id !== goal.id) })}
        />
      </div>
      <div className="field-row">{fields.filter(isNarrow).map(draw)}</div>
      {fields.filter((field) => !isNarrow(field)).map(draw)}
      {review && (
        <p className="goal-review" data-state={isStale ? "stale" : review.problem ? "bad" : "good"}>
          {review.problem ? <TriangleAlert /> : <CircleCheck />}
          <span>
            {isStale && "At the last check: "}
            {review.problem} {review.summary}
          </span>
        </p>
      )}
      {waiverHeading && "waived" in goal ? (
        <Waivers goal={goal} heading={waiverHeading} shortfalls={review?.shortfalls} />
      ) : (
        review?.shortfalls.map(({ key, text }) => <code key={key}>{text}</code>)
      )}
    </li>
  );
}
