import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isStale } from "../../../classroom/faulty-versions";
import { sourceOf } from "../../../classroom/subject";
import type { Task } from "../../../workspace/exercise-schema";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { IconButton } from "../../kit/controls/IconButton";
import { undoable } from "../../workspace/undo";
import { changeTask } from "./authoring";
import { FaultDialog } from "./FaultDialog";

export function FaultsEditor({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const faults = task.faults ?? [];
  const [editing, setEditing] = useState(-1);
  const fault = faults[editing];
  const right = sourceOf(task);
  const add = (): void => {
    changeTask(app, {
      faults: [...faults, { name: `Faulty version ${faults.length + 1}`, text: right, base: right }],
    });
    setEditing(faults.length);
  };
  const change = (part: Partial<typeof fault>): void =>
    fault && changeTask(app, { faults: faults.with(editing, { ...fault, ...part }) });
  return (
    <>
      <p className="aside">They stay in the grading file, and out of the link.</p>
      {faults.map(({ name, base }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: its name changes as it is typed
        <div key={index} className="goal-title">
          <button type="button" className="text-link" onClick={() => setEditing(index)}>
            {name || "Unnamed"}
          </button>
          {isStale({ base, right }) && <span className="badge caution">stale</span>}
          <span className="spacer" />
          <IconButton
            label={`Remove ${name}`}
            onClick={() =>
              undoable(app, `Removed ${name || "a faulty version"}.`, () =>
                changeTask(app, { faults: faults.toSpliced(index, 1) }),
              )
            }
          >
            <Trash2 />
          </IconButton>
        </div>
      ))}
      <button type="button" className="button quiet" onClick={add}>
        <Plus /> Add a faulty version
      </button>
      {fault && (
        <FaultDialog
          version={{ ...fault, path: task.source, right }}
          onChange={change}
          onClose={() => setEditing(-1)}
        >
          <Field
            label="Name"
            hint="A student whose tests miss it reads this in their feedback."
            value={fault.name}
            onChange={(name) => change({ name })}
          />
        </FaultDialog>
      )}
    </>
  );
}
