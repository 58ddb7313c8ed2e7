import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import { toHandIn, workOn } from "../../../classroom/exercise";
import type { Exercise } from "../../../workspace/exercise-schema";
import { SAFE_LINK_LENGTH, toLink } from "../../../workspace/links/link";
import { LinkContents } from "../../app/sharing/LinkContents";
import { LinkRow } from "../../app/sharing/LinkRow";
import { useSite } from "../../app/sharing/site";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { Modal } from "../../kit/controls/Modal";
import { Warning } from "../../kit/controls/Warning";
import { downloadWorkspace } from "../../kit/transfer";
import { changeExercise } from "../exercise-state";
import { freshMark, goalsInView } from "./checking";

function Outgoing({ exercise }: { exercise: Exercise }): ReactNode {
  const handIn = toHandIn(exercise);
  const link = toLink(handIn, useSite());
  return (
    <>
      <LinkContents shared={handIn} />
      <button type="button" className="button primary" onClick={() => downloadWorkspace(handIn)}>
        <Download /> Download the hand-in
      </button>
      <LinkRow link={link} />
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
  const open = exercise.tasks.flatMap((task) =>
    goalsInView(task).filter((goal) => freshMark(goal, workOn(exercise, task))?.share !== 1),
  );
  return (
    <Modal title="Hand in" onClose={onClose}>
      <div className="field-row">
        <Field label="Your name" maxLength={200} value={student.name} onChange={(name) => fill({ name })} />
        <Field label="Your student id" maxLength={200} value={student.id} onChange={(id) => fill({ id })} />
      </div>
      {open.length > 0 && (
        <Warning>
          You have {counted(open.length, "goal")} not met, or not checked. Partial work earns partial points.
        </Warning>
      )}
      <p>
        Nothing is sent from here. Give the file or the link to your lecturer, in the way that your course
        asks. Either holds your work on every task, and opens as you left it.
      </p>
      {student.name.trim() && student.id.trim() ? (
        <Outgoing exercise={exercise} />
      ) : (
        <p className="aside">Fill in your name and id to get them.</p>
      )}
    </Modal>
  );
}
