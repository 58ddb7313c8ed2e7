import { type ReactNode, useState } from "react";
import { workOn } from "../../../classroom/schema";
import { forStudentId } from "../../../classroom/variants";
import { openTask } from "../../../workspace/exercises/exercise";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { currentExercise, showInPlace } from "../exercise-state";

/** Stands in for the task until the constants that vary have been chosen. */
export function StudentIdForm(): ReactNode {
  const app = useApp();
  const [id, setId] = useState("");
  const start = (): void => {
    const before = currentExercise(app);
    // An untouched first test file makes way for the student's own variant of it.
    const work = Object.entries(before.work).filter(([key]) =>
      before.tasks.some(
        (task) =>
          task.id === key && (workOn(before, task).tests !== task.starter || workOn(before, task).files),
      ),
    );
    const exercise = {
      ...forStudentId(before, id.trim()),
      work: Object.fromEntries(work),
      student: { name: "", id: id.trim() },
    };
    showInPlace(app, openTask(exercise, exercise.current), true);
  };
  return (
    <form
      className="scroll exercise-body"
      onSubmit={(event) => {
        event.preventDefault();
        if (id.trim()) start();
      }}
    >
      <p>
        Some numbers in this exercise depend on your student id. Type it with care: your work is graded under
        it.
      </p>
      <Field label="Your student id" maxLength={200} required value={id} onChange={setId} />
      <button type="submit" className="button primary">
        Start
      </button>
    </form>
  );
}
