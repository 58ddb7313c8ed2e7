import { Download, ExternalLink } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Exercise } from "../../../classroom/schema";
import { openTask } from "../../../workspace/exercises/exercise";
import { forStudents } from "../../../workspace/exercises/students-copy";
import { toFragment } from "../../../workspace/links/link";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Modal } from "../../kit/controls/Modal";
import { Warning } from "../../kit/controls/Warning";
import { downloadWorkspace } from "../../kit/transfer";
import { LinkPanel } from "../../workspace/sharing/LinkPanel";

export function PublishDialog({ exercise, onClose }: { exercise: Exercise; onClose: () => void }): ReactNode {
  const app = useApp();
  const shared = useMemo(() => forStudents(app.parse, exercise), [exercise]);
  return (
    <Modal title="Every goal can be met" onClose={onClose}>
      <h3>For you</h3>
      <p>
        The grading file holds your solution, the answers and any faulty versions. Keep it, to grade with and
        to edit from.
      </p>
      <div className="field-row">
        <Button look="primary" onClick={() => downloadWorkspace(openTask(exercise, exercise.current))}>
          <Download /> Download the grading file
        </Button>
        <a className="button" href={toFragment(shared)} target="_blank" rel="noopener">
          <ExternalLink /> Try it as a student
        </a>
      </div>
      <h3>For your students</h3>
      <LinkPanel shared={shared}>
        <Warning>
          A link keeps no secret: a determined student can read all that it holds, or run the solver on its
          code elsewhere.{" "}
          {exercise.isPractice
            ? "This one is for practice, and holds the answers."
            : "The answers stay out of it, and are checked when you grade."}
        </Warning>
      </LinkPanel>
    </Modal>
  );
}
