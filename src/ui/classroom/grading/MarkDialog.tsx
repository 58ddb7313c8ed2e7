import { type ReactNode, useState } from "react";
import { describeGoal, isWritten } from "../../../classroom/goals/kinds";
import { type HandIn, workIn } from "../../../classroom/grading/matching";
import { studentKeyOf } from "../../../classroom/grading/overrides";
import { type Column, pointsIn } from "../../../classroom/grading/report";
import type { Grade } from "../../../classroom/grading/types";
import type { Exercise } from "../../../classroom/schema";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { Markdown } from "../../kit/controls/Markdown";
import { Modal } from "../../kit/controls/Modal";
import { markByHand } from "./hand-marks";
import { describeWork } from "./work-text";

const MOST_SHOWN = 20_000;

interface MarkDialogProps {
  exercise: Exercise;
  column: Column;
  grade: Grade;
  handIn: HandIn;
  /** Opens the same goal of the next student, if there is one. */
  onNext?: () => void;
  onClose: () => void;
}

export function MarkDialog({ exercise, column, grade, handIn, onNext, onClose }: MarkDialogProps): ReactNode {
  const app = useApp();
  const { task, goal, number, markIn, basisIn } = column;
  const [mark, work] = [markIn(grade), workIn(exercise, task, handIn)];
  const [typed, setTyped] = useState(`${pointsIn(column, grade) ?? ""}`);
  const [comment, setComment] = useState(mark?.override?.comment ?? "");
  const points = typed.trim() ? Number(typed.replace(",", ".")) : Number.NaN;
  const isValid = points >= 0 && points <= goal.points;
  const place = { student: studentKeyOf(grade), task: task.id, goal: goal.id, basis: basisIn(grade) };
  const answer = [work.answers[goal.id] ?? ""]
    .flat()
    .map((each) => (goal.kind === "choice" && each ? goal.options[Number(each)]?.text : each));
  const save = (then: () => void): void => {
    if (!isValid) return;
    markByHand(app, exercise, place, { points, comment: comment.trim() });
    then();
  };
  return (
    <Modal title={`Goal ${number} of ${grade.name || grade.file}`} isWide onClose={onClose}>
      <Markdown text={describeGoal(goal)} />
      {goal.kind === "essay" && goal.guide && <p className="aside">A good answer: {goal.guide}</p>}
      <pre className="their-work">
        {(isWritten(goal) ? answer.join("\n") : describeWork(task, work)).slice(0, MOST_SHOWN) || "Nothing."}
      </pre>
      {mark && goal.kind !== "essay" && <p className="aside">Grading says: {mark.summary}</p>}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save(onNext ?? onClose);
        }}
      >
        <Field
          label="Points"
          hint={`From 0 to ${goal.points}`}
          inputMode="decimal"
          autoFocus
          required
          aria-invalid={typed !== "" && !isValid}
          value={typed}
          onChange={setTyped}
        />
        <Field label="Comment for the student" maxLength={2000} value={comment} onChange={setComment} />
        <div className="field-row">
          <button type="submit" className="button primary">
            {onNext ? "Save, and mark the next" : "Save"}
          </button>
          {onNext && <Button onClick={() => save(onClose)}>Save</Button>}
          {mark?.override && (
            <Button
              onClick={() => {
                markByHand(app, exercise, place, undefined);
                onClose();
              }}
            >
              Take my mark back
            </Button>
          )}
        </div>
      </form>
    </Modal>
  );
}
