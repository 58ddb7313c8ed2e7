import { type ReactNode, useState } from "react";
import { outlineOf } from "../../../classroom/authoring/outline";
import { firstSourceOf, MODES, type Mode, modeOf } from "../../../classroom/modes";
import type { Task } from "../../../classroom/schema";
import { sourceOf } from "../../../classroom/task";
import { shownSourceOf } from "../../../workspace/exercises/students-copy";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { undoable } from "../../workspace/undo";
import { CodeArea } from "../controls";
import { changeTask } from "./authoring";

const WORDS: Record<Mode, string> = {
  shown: "Test code that they see",
  "black-box": "Test from a description (black box)",
  code: "Write, fix or refactor the code",
};

const TO_WRITE = "raise NotImplementedError";
const MOST_ROWS = 14;

function BlackBoxFields({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>What they see of {task.source}</summary>
        {isOpen && <pre className="differences">{shownSourceOf(app.parse, task)}</pre>}
      </details>
      <Check
        isOn={task.runsInPage === true}
        onChange={(isOn) => changeTask(app, { runsInPage: isOn || undefined })}
      >
        Let them run their tests on your code. It is then in the link, out of sight.
      </Check>
    </>
  );
}

function FirstSource({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const text = firstSourceOf(task);
  const replace = (starterSource: string): void =>
    undoable(app, "Replaced the code that they start with.", () => changeTask(app, { starterSource }));
  return (
    <>
      <CodeArea
        label="The code that they start with"
        rows={Math.min(MOST_ROWS, text.split("\n").length + 1)}
        value={text}
        onChange={({ target }) => changeTask(app, { starterSource: target.value })}
      />
      <div className="field-row">
        <Button onClick={() => replace(outlineOf(app.parse, sourceOf(task), TO_WRITE))}>
          Only the signatures
        </Button>
        <Button onClick={() => replace(sourceOf(task))}>A copy, to put a bug in</Button>
      </div>
    </>
  );
}

/** What students do with the task's code, which decides the goals on offer. */
export function ModeFields({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const choose = (mode: Mode): void =>
    changeTask(app, {
      mode: mode === "shown" ? undefined : mode,
      starterSource:
        task.starterSource ?? (mode === "code" ? outlineOf(app.parse, sourceOf(task), TO_WRITE) : undefined),
    });
  return (
    <>
      <Select
        label="Students are to"
        value={modeOf(task)}
        options={MODES}
        labelOf={(mode) => WORDS[mode]}
        onChange={choose}
      />
      {task.mode === "black-box" && <BlackBoxFields task={task} />}
      {task.mode === "code" && <FirstSource task={task} />}
    </>
  );
}
