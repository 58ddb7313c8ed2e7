import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { isStale } from "../../../classroom/authoring/faulty-versions";
import type { Task } from "../../../classroom/schema";
import { sourceOf } from "../../../classroom/task";
import { mutantsOf } from "../../../paths/mutation/mutants";
import { findFunction } from "../../../paths/syntax/functions";
import { useApp, useValue } from "../../kit/app";
import { Button, TextLink } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Field } from "../../kit/controls/Field";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { RemoveButton } from "../controls";
import { dialogAtom } from "../exercise-state";
import { changeTask } from "./authoring";
import { FaultDialog } from "./FaultDialog";

const MOST_MUTANTS = 60;

function MutantItems({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const [right, faults] = [sourceOf(task), task.faults ?? []];
  const module = app.parse(right);
  const focal = findFunction(module.functions, task.function);
  const mutants = (focal ? mutantsOf(module, focal) : []).filter(
    ({ text }) => !faults.some((fault) => fault.text === text),
  );
  if (mutants.length === 0) return <MenuItem label="There is no other mutant." onSelect={() => {}} />;
  return mutants.slice(0, MOST_MUTANTS).map(({ key, line, before, after, text }) => (
    <MenuItem
      key={key}
      label={after.trim()}
      hint={`Line ${line}, for ${before.trim()}`}
      onSelect={() =>
        changeTask(app, {
          faults: [...faults, { name: `${after.trim()} in line ${line}`, text, base: right }],
        })
      }
    />
  ));
}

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
      <Menu
        trigger={
          <Button look="quiet">
            <Plus /> Add one from the mutants
          </Button>
        }
      >
        <MutantItems task={task} />
      </Menu>
      <Check
        isOn={task.showsFaults === true}
        onChange={(isOn) => changeTask(app, { showsFaults: isOn || undefined })}
      >
        Try them in the students' page. They are then in the link, out of sight, if the right code is.
      </Check>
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
