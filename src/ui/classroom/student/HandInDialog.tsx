import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import { isWritten } from "../../../classroom/goals/kinds";
import { type Exercise, markableGoals, workOn } from "../../../classroom/schema";
import { toHandIn } from "../../../workspace/exercises/exercise";
import { SAFE_LINK_LENGTH, toLink } from "../../../workspace/links/link";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { Modal } from "../../kit/controls/Modal";
import { Warning } from "../../kit/controls/Warning";
import { downloadWorkspace } from "../../kit/transfer";
import { noteCopy } from "../../workspace/copies";
import { LinkContents } from "../../workspace/sharing/LinkContents";
import { LinkRow } from "../../workspace/sharing/LinkRow";
import { useSite } from "../../workspace/sharing/site";
import { changeExercise } from "../exercise-state";
import { shareEarned } from "./checking";

function FileAndLink({ exercise }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  const handIn = toHandIn(exercise);
  const link = toLink(handIn, useSite());
  return (
    <>
      <LinkContents shared={handIn} />
      <Button
        look="primary"
        onClick={() => {
          downloadWorkspace(handIn);
          noteCopy(app);
        }}
      >
        <Download /> Download the hand-in
      </Button>
      <LinkRow link={link} onCopied={() => noteCopy(app)} />
      {link.length > SAFE_LINK_LENGTH && (
        <Warning>Chat and mail programs may cut a link this long. The file is safer.</Warning>
      )}
    </>
  );
}

export function HandInDialog({ exercise, onClose }: { exercise: Exercise; onClose: () => void }): ReactNode {
  const app = useApp();
  const student = exercise.student ?? { name: "", id: "" };
  const fill = (change: Partial<typeof student>): void =>
    changeExercise(app, (current) => ({ ...current, student: { ...student, ...change } }));
  const unmet = exercise.tasks.flatMap((task) =>
    markableGoals(task).filter((goal) => shareEarned(exercise, task, goal) < 1),
  );
  const unanswered = exercise.tasks.flatMap((task) =>
    task.goals.filter(
      (goal) =>
        goal.isWithheld &&
        isWritten(goal) &&
        `${workOn(exercise, task).answers[goal.id] ?? ""}`.trim() === "",
    ),
  );
  return (
    <Modal title="Hand in" onClose={onClose}>
      <div className="field-row">
        <Field label="Your name" maxLength={200} value={student.name} onChange={(name) => fill({ name })} />
        <Field
          label="Your student id"
          maxLength={200}
          readOnly={exercise.variedFor !== undefined}
          value={student.id}
          onChange={(id) => fill({ id })}
        />
      </div>
      {unanswered.length > 0 && (
        <Warning>You have {counted(unanswered.length, "question")} with no answer.</Warning>
      )}
      {unmet.length > 0 && (
        <Warning>
          You have {counted(unmet.length, "goal")} not met, or not checked. Partial work earns partial points.
        </Warning>
      )}
      <p>
        Nothing is sent from here. Give the file or the link to your lecturer, in the way that your course
        asks. Either holds your work on every task, and opens as you left it.
      </p>
      {student.name.trim() && student.id.trim() ? (
        <FileAndLink exercise={exercise} />
      ) : (
        <p className="aside">Fill in your name and id to get them.</p>
      )}
    </Modal>
  );
}
