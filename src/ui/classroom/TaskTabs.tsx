import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { type Exercise, type Task, taskTitle } from "../../classroom/schema";
import { useApp } from "../kit/app";
import { goToTask } from "./exercise-state";

interface TaskTabsProps {
  exercise: Exercise;
  isDone: (task: Task) => boolean;
  children?: ReactNode;
}

export function TaskTabs({ exercise, isDone, children }: TaskTabsProps): ReactNode {
  const app = useApp();
  return (
    <nav className="pane-bar task-tabs" aria-label="Tasks">
      {exercise.tasks.map((task, index) => (
        <button
          key={task.id}
          type="button"
          className="tab"
          title={taskTitle(exercise, index)}
          aria-current={index === exercise.current}
          onClick={() => goToTask(app, index)}
        >
          Task {index + 1} {isDone(task) && <Check aria-label="done" />}
        </button>
      ))}
      {children}
    </nav>
  );
}
