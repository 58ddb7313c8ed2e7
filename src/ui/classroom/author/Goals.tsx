import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { newGoal, suits } from "../../../classroom/goals";
import { GOAL_NAMES } from "../../../classroom/wording";
import type { Exercise, Goal, Task } from "../../../workspace/exercise-schema";
import { useApp, useValue } from "../../kit/app";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { Warning } from "../../kit/controls/Warning";
import { useSubject } from "../exercise-state";
import { authoringAtom, changeTask, reviewBasis } from "./authoring";
import { GoalEditor } from "./GoalEditor";

export function Goals({ exercise, task }: { exercise: Exercise; task: Task }): ReactNode {
  const app = useApp();
  const subject = useSubject(task);
  const review = useValue(authoringAtom, ({ reviews }) => reviews.get(task.id));
  const isStale = review?.basis !== reviewBasis(exercise, task);
  const isOffered = (kind: Goal["kind"]): boolean =>
    suits({ kind }, task) && !(kind === "faults" && task.goals.some((goal) => goal.kind === kind));
  const add = (kind: Goal["kind"]): void => {
    // The list of paths and the complexity would be on show beside the question.
    const hideAnswers = task.hideAnswers || ["list", "tour", "complexity", "infeasible"].includes(kind);
    changeTask(app, { goals: [...task.goals, newGoal(kind, task.criterion)], hideAnswers });
  };
  const warnings = isStale
    ? []
    : [review?.problem ?? [], review?.causes.map(({ text }) => text) ?? []].flat();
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
            {...{ goal, task, subject, isStale }}
            review={review?.goals[review.goalIds.indexOf(goal.id)]}
          />
        ))}
      </ol>
      <Menu
        trigger={
          <button type="button" className="button">
            <Plus /> Add a goal
          </button>
        }
      >
        {(Object.keys(GOAL_NAMES) as Goal["kind"][]).filter(isOffered).map((kind) => (
          <MenuItem key={kind} label={GOAL_NAMES[kind]} onSelect={() => add(kind)} />
        ))}
      </Menu>
    </>
  );
}
