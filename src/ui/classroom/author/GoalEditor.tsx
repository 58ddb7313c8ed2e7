import { CircleCheck, Plus, Trash2, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { CRITERIA_FOR, counted, GOAL_NAMES } from "../../../classroom/goals";
import type { GoalReview } from "../../../classroom/review";
import type { TaskSubject } from "../../../classroom/subject";
import { CRITERION_WORDS, type Criterion } from "../../../paths/criteria/names";
import { describeRequirement } from "../../../paths/requirements/describe";
import type { Goal, GoalOf, Task } from "../../../workspace/exercise-schema";
import { Check, toggled } from "../../controls/Check";
import { Field } from "../../controls/Field";
import { IconButton } from "../../controls/IconButton";
import { tryGraph } from "../exercise-state";
import { changeGoal, changeTask } from "./authoring";
import { FaultsEditor } from "./FaultsEditor";
import { NumberField } from "./NumberField";

const MOST_SHOWN = 60;

function withCriterion(goal: Extract<Goal, { criterion: Criterion }>, criterion: Criterion): Goal {
  if (goal.kind === "follow") return { ...goal, criterion, key: "" };
  if (goal.kind === "infeasible") return { ...goal, criterion, keys: [] };
  return goal.kind === "criterion" ? { ...goal, criterion, waived: [] } : { ...goal, criterion };
}

function PathChoice({
  goal,
  subject,
}: {
  goal: GoalOf<"follow" | "infeasible">;
  subject: TaskSubject;
}): ReactNode {
  const analysis = tryGraph(subject, goal.criterion);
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

function ChoiceEditor({ goal }: { goal: GoalOf<"choice"> }): ReactNode {
  const { options, right } = goal;
  const remove = (index: number): void =>
    changeGoal({
      ...goal,
      options: options.toSpliced(index, 1),
      right: right === index ? 0 : right - Number(right > index),
    });
  return (
    <>
      <Field
        label="Question"
        value={goal.question}
        onChange={(question) => changeGoal({ ...goal, question })}
      />
      {options.map((option, index) => {
        const change = (part: Partial<typeof option>): void =>
          changeGoal({ ...goal, options: options.with(index, { ...option, ...part }) });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
          <div key={index} className="option-editor">
            <input
              type="radio"
              name={goal.id}
              aria-label={`Option ${index + 1} is right`}
              checked={right === index}
              onChange={() => changeGoal({ ...goal, right: index })}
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
      <button
        type="button"
        className="button quiet"
        onClick={() => changeGoal({ ...goal, options: [...options, { text: "" }] })}
      >
        <Plus /> Add an option
      </button>
    </>
  );
}

function expectation(goal: Goal, subject: TaskSubject): string | undefined {
  if (goal.kind === "complexity")
    return `The answer is ${tryGraph(subject, "minimal")?.complexity ?? "unknown"}.`;
  if (goal.kind !== "list" && goal.kind !== "tour" && goal.kind !== "criterion") return undefined;
  const count = tryGraph(subject, goal.criterion)?.requirements.length ?? 0;
  return goal.criterion === "basis"
    ? `Any ${count} independent paths count.`
    : `${counted(count, "requirement")}.`;
}

function Waivers({
  goal,
  review,
}: {
  goal: GoalOf<"criterion" | "mutation">;
  review: GoalReview | undefined;
}): ReactNode {
  const shortfalls = review?.shortfalls ?? [];
  const proved = shortfalls.filter(({ key, isProved }) => isProved && !goal.waived.includes(key));
  const waive = (waived: string[]): void => changeGoal({ ...goal, waived });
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

interface GoalEditorProps {
  goal: Goal;
  task: Task;
  subject: TaskSubject;
  review: GoalReview | undefined;
  isStale: boolean;
}

export function GoalEditor({ goal, task, subject, review, isStale }: GoalEditorProps): ReactNode {
  const remove = (): void => changeTask({ goals: task.goals.filter(({ id }) => id !== goal.id) });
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
              onChange={({ target }) => changeGoal(withCriterion(goal, target.value as Criterion))}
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
            onChange={(percent) => changeGoal({ ...goal, percent })}
          />
        )}
        <NumberField
          label="Points"
          min={0}
          max={10_000}
          value={goal.points}
          onChange={(points) => changeGoal({ ...goal, points })}
        />
      </div>
      {(goal.kind === "follow" || goal.kind === "infeasible") && <PathChoice goal={goal} subject={subject} />}
      {goal.kind === "choice" && <ChoiceEditor goal={goal} />}
      {goal.kind === "faults" && <FaultsEditor task={task} />}
      {expectation(goal, subject) && <p className="aside">{expectation(goal, subject)}</p>}
      {review && (
        <p className="verdict" data-state={isStale ? "stale" : review.problem ? "bad" : "good"}>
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
