import { CircleCheck, Plus, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { groupBy } from "../../../base/collections";
import { type FormField, MAX_POINTS } from "../../../classroom/goals/fields";
import { GOAL_KINDS, type Goal, kindOf, newGoal, suits } from "../../../classroom/goals/kinds";
import { MOST_BY_HAND } from "../../../classroom/goals/requirements";
import type { GoalReview, Shortfall } from "../../../classroom/marking/marks";
import type { Exercise, Task } from "../../../classroom/schema";
import type { TaskCode } from "../../../classroom/task-code";
import { CRITERION_WORDS, type Criterion } from "../../../paths/criteria/names";
import { isEqual } from "../../../workspace/undo/change";
import { useApp, useValue } from "../../kit/app";
import { Button, TextLink } from "../../kit/controls/Button";
import { Menu, MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { Warning } from "../../kit/controls/Warning";
import { Options, RemoveButton } from "../controls";
import { useTaskCode } from "../exercise-state";
import { changeGoal, changeTask, reviewFor, reviewsAtom } from "./authoring";
import { GoalField } from "./GoalField";

const GROUPS = {
  code: "Code",
  tests: "Tests",
  answer: "In writing",
  runs: "On the net",
  scenarios: "On the net",
};

interface WaiversProps {
  goal: Extract<Goal, { waived: string[] }>;
  heading: string;
  shortfalls?: Shortfall[];
}

function Waivers({ goal, heading, shortfalls = [] }: WaiversProps): ReactNode {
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

function GoalEditor({ goal, task, code, review, isStale }: GoalEditorProps): ReactNode {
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
        <p
          className="callout goal-review"
          data-tone={review.problem ? "unknown" : "good"}
          data-stale={isStale}
        >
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

export function Goals({ exercise, task }: { exercise: Exercise; task: Task }): ReactNode {
  const app = useApp();
  const code = useTaskCode(task);
  const { value: review, isStale = true } = reviewFor(useValue(reviewsAtom), exercise, task) ?? {};
  const offered = (Object.keys(GOAL_KINDS) as Goal["kind"][]).filter(
    (kind) =>
      suits({ kind }, task) &&
      !(GOAL_KINDS[kind].isOncePerTask && task.goals.some((goal) => goal.kind === kind)),
  );
  const add = (kind: Goal["kind"]): void =>
    changeTask(app, {
      goals: [...task.goals, newGoal(kind, task.criterion)],
      hideAnswers: task.hideAnswers || GOAL_KINDS[kind].hidesAnswers === true,
    });
  const warnings =
    !review || isStale ? [] : [review.problem ?? [], review.causes.map(({ text }) => text)].flat();
  return (
    <>
      <h3>Goals</h3>
      {warnings.slice(0, 5).map((text) => (
        <Warning key={text}>{text}</Warning>
      ))}
      <ol className="goals" aria-label="Goals">
        {task.goals.map((goal) => (
          <GoalEditor
            key={goal.id}
            {...{ goal, task, code, isStale }}
            review={review?.goals[review.goalIds.indexOf(goal.id)]}
          />
        ))}
      </ol>
      <Menu
        trigger={
          <Button>
            <Plus /> Add a goal
          </Button>
        }
      >
        {[...groupBy(offered, (kind) => GROUPS[GOAL_KINDS[kind].metBy])].map(([heading, kinds]) => (
          <Fragment key={heading}>
            <MenuHeading>{heading}</MenuHeading>
            {kinds.map((kind) => (
              <MenuItem key={kind} label={GOAL_KINDS[kind].name} onSelect={() => add(kind)} />
            ))}
          </Fragment>
        ))}
      </Menu>
    </>
  );
}
