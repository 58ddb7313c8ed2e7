import "./classroom.css";
import { lazy, type ReactNode, useMemo } from "react";
import { hasExercise, settle } from "../../workspace/exercises/exercise";
import { useValue } from "../kit/app";
import { workspaceAtom } from "../workspace/workspace";
import { StudentPane } from "./student/StudentPane";

const AuthorPane = lazy(async () => ({ default: (await import("./author/AuthorPane")).AuthorPane }));

export function ExercisePane(): ReactNode {
  const workspace = useValue(workspaceAtom);
  const exercise = useMemo(() => (hasExercise(workspace) ? settle(workspace) : undefined), [workspace]);
  if (!exercise) return null;
  return (
    <section className="pane exercise-pane" aria-label="Exercise">
      {exercise.isAuthor ? <AuthorPane exercise={exercise} /> : <StudentPane exercise={exercise} />}
    </section>
  );
}
