import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { isStale } from "../../../classroom/authoring/faulty-versions";
import type { Task } from "../../../classroom/schema";
import { sourceOf } from "../../../classroom/task";
import { useApp, useValue } from "../../kit/app";
import { Button, TextLink } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { RemoveButton } from "../controls";
import { dialogAtom } from "../exercise-state";
import { changeTask } from "./authoring";
import { FaultDialog } from "./FaultDialog";

export function FaultsEditor({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const faults = task.faults ?? [];
  const editing = useValue(dialogAtom, (name) => faults.findIndex((_, index) => name === `fault ${index}`));
  const edit = (index: number): void => app.set(dialogAtom, `fault ${index}`);
  const fault = faults[editing];
  const right = sourceOf(task);
  const add = (): void => {
    changeTask(app, {
      faults: [...faults, { name: `Faulty version ${faults.length + 1}`, text: right, base: right }],
    });
    edit(faults.length);
  };
  const change = (part: Partial<typeof fault>): void =>
    fault && changeTask(app, { faults: faults.with(editing, { ...fault, ...part }) });
  return (
    <>
      <p className="aside">They stay in the grading file, and out of the link.</p>
      {faults.map(({ name, base }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: its name changes as it is typed
        <div key={index} className="goal-title">
          <TextLink onClick={() => edit(index)}>{name || "Unnamed"}</TextLink>
          {isStale({ base, right }) && <span className="badge caution">stale</span>}
          <span className="spacer" />
          <RemoveButton
            label={`Remove ${name}`}
            what={name || "a faulty version"}
            onRemove={() => changeTask(app, { faults: faults.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Button look="quiet" onClick={add}>
        <Plus /> Add a faulty version
      </Button>
      {fault && (
        <FaultDialog version={{ ...fault, path: task.source, right }} onChange={change}>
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
