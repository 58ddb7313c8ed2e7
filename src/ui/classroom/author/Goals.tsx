import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { GOAL_KINDS, type Goal, newGoal, suits } from "../../../classroom/goals/kinds";
import type { Exercise, Task } from "../../../classroom/schema";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { Warning } from "../../kit/controls/Warning";
import { useTaskCode } from "../exercise-state";
import { changeTask, reviewFor, reviewsAtom } from "./authoring";
import { GoalEditor } from "./GoalEditor";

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
        {offered.map((kind) => (
          <MenuItem key={kind} label={GOAL_KINDS[kind].name} onSelect={() => add(kind)} />
        ))}
      </Menu>
    </>
  );
}
