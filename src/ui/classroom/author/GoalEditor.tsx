import { CircleCheck, Trash2, TriangleAlert } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { counted } from "../../../base/text/plurals";
import { CRITERIA_FOR, type GoalReview, isOnNet } from "../../../classroom/goals";
import type { TaskSubject } from "../../../classroom/subject";
import { GOAL_NAMES } from "../../../classroom/wording";
import { CRITERION_WORDS, type Criterion } from "../../../paths/criteria/names";
import { describeRequirement } from "../../../paths/requirements/describe";
import type { Goal, GoalOf, Task } from "../../../workspace/exercise-schema";
import { type App, useApp } from "../../kit/app";
import { Check, toggled } from "../../kit/controls/Check";
import { IconButton } from "../../kit/controls/IconButton";
import { undoable } from "../../workspace/undo";
import { tryGraph } from "../exercise-state";
import { changeGoal, changeTask } from "./authoring";
import { ChoiceEditor } from "./ChoiceEditor";
import { FaultsEditor } from "./FaultsEditor";
import { NumberField } from "./NumberField";
import { Waivers } from "./Waivers";

const NetGoalFields = lazy(async () => ({ default: (await import("./NetGoalFields")).NetGoalFields }));

const MOST_SHOWN = 60;

function withCriterion(goal: Extract<Goal, { criterion: Criterion }>, criterion: Criterion): Goal {
  if (goal.kind === "follow") return { ...goal, criterion, key: "" };
  if (goal.kind === "infeasible") return { ...goal, criterion, keys: [] };
  return goal.kind === "criterion" ? { ...goal, criterion, waived: [] } : { ...goal, criterion };
}

function changeCriterion(
  app: App,
  goal: Extract<Goal, { criterion: Criterion }>,
  criterion: Criterion,
): void {
  const change = (): void => changeGoal(app, withCriterion(goal, criterion));
  const chosen = "waived" in goal ? goal.waived : "keys" in goal ? goal.keys : "key" in goal ? goal.key : "";
  if (chosen.length === 0) change();
  else undoable(app, "Cleared the goal's paths, which were of another criterion.", change);
}

function PathChoice({
  goal,
  subject,
}: {
  goal: GoalOf<"follow" | "infeasible">;
  subject: TaskSubject;
}): ReactNode {
  const app = useApp();
  const analysis = tryGraph(subject, goal);
  return (
    <fieldset
      className="options bounded"
      aria-label={goal.kind === "follow" ? "The path" : "The infeasible paths"}
    >
      {analysis?.requirements.slice(0, MOST_SHOWN).map((each) => (
        <Check
          key={each.key}
          group={goal.kind === "follow" ? goal.id : undefined}
          isOn={goal.kind === "follow" ? goal.key === each.key : goal.keys.includes(each.key)}
          onChange={(isOn) =>
            changeGoal(
              app,
              goal.kind === "follow"
                ? { ...goal, key: each.key }
                : { ...goal, keys: toggled(goal.keys, each.key, isOn) },
            )
          }
        >
          <code>{describeRequirement(analysis, each)}</code>
        </Check>
      ))}
    </fieldset>
  );
}

function expectation(goal: Goal, subject: TaskSubject): string | undefined {
  if (goal.kind === "complexity") return `The answer is ${tryGraph(subject, goal)?.complexity ?? "unknown"}.`;
  if (goal.kind !== "list" && goal.kind !== "tour" && goal.kind !== "criterion") return undefined;
  const count = tryGraph(subject, goal)?.requirements.length ?? 0;
  return goal.criterion === "basis"
    ? `Any ${count} independent paths count.`
    : `${counted(count, "requirement")}.`;
}

interface GoalEditorProps {
  goal: Goal;
  task: Task;
  subject: TaskSubject;
  review: GoalReview | undefined;
  isStale: boolean;
}

export function GoalEditor({ goal, task, subject, review, isStale }: GoalEditorProps): ReactNode {
  const app = useApp();
  const remove = (): void =>
    undoable(app, `Removed the goal "${GOAL_NAMES[goal.kind]}".`, () =>
      changeTask(app, { goals: task.goals.filter(({ id }) => id !== goal.id) }),
    );
  const canWaive = goal.kind === "criterion" || goal.kind === "mutation";
  return (
    <li className="goal-editor">
      <div className="goal-title">
        <strong>{GOAL_NAMES[goal.kind]}</strong>
        <IconButton label="Remove this goal" onClick={remove}>
          <Trash2 />
        </IconButton>
      </div>
      <div className="field-row">
        {"criterion" in goal && (
          <label className="field">
            Criterion of the goal
            <select
              value={goal.criterion}
              onChange={({ target }) => changeCriterion(app, goal, target.value as Criterion)}
            >
              {CRITERIA_FOR[goal.kind].map((each) => (
                <option key={each} value={each}>
                  {CRITERION_WORDS[each].name}
                </option>
              ))}
            </select>
          </label>
        )}
        {goal.kind === "mutation" && (
          <NumberField
            label="Percent to kill"
            min={1}
            max={100}
            value={goal.percent}
            onChange={(percent) => changeGoal(app, { ...goal, percent })}
          />
        )}
        <NumberField
          label="Points"
          min={0}
          max={10_000}
          value={goal.points}
          onChange={(points) => changeGoal(app, { ...goal, points })}
        />
      </div>
      {(goal.kind === "follow" || goal.kind === "infeasible") && <PathChoice goal={goal} subject={subject} />}
      {goal.kind === "choice" && <ChoiceEditor goal={goal} />}
      {isOnNet(goal) && (
        <Suspense>
          <NetGoalFields goal={goal} />
        </Suspense>
      )}
      {goal.kind === "faults" && <FaultsEditor task={task} />}
      {expectation(goal, subject) && <p className="aside">{expectation(goal, subject)}</p>}
      {review && (
        <p className="goal-review" data-state={isStale ? "stale" : review.problem ? "bad" : "good"}>
          {review.problem ? <TriangleAlert /> : <CircleCheck />}
          <span>
            {isStale && "At the last check: "}
            {review.problem} {review.summary}
          </span>
        </p>
      )}
      {canWaive ? (
        <Waivers goal={goal} review={review} />
      ) : (
        review?.shortfalls.map(({ key, text }) => <code key={key}>{text}</code>)
      )}
    </li>
  );
}
