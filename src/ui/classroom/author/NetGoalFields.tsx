import { FilePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isStale } from "../../../classroom/faulty-versions";
import type { NetGoal } from "../../../classroom/goals";
import type { GoalOf } from "../../../workspace/exercise-schema";
import { useApp, useValue } from "../../kit/app";
import { Check } from "../../kit/controls/Check";
import { Field } from "../../kit/controls/Field";
import { subjectFile } from "../../races/binding/modules";
import { useBuiltIn } from "../../races/binding/VariantSelect";
import { setupAtom } from "../../races/state/setup";
import { undoable } from "../../workspace/undo";
import { changeGoal } from "./authoring";
import { FaultDialog } from "./FaultDialog";

function Limit({ goal, label }: { goal: NetGoal; label: string }): ReactNode {
  const app = useApp();
  return (
    <Field
      label={label}
      inputMode="numeric"
      placeholder="Any number"
      value={goal.within ?? ""}
      onChange={(text) =>
        /^\d{0,4}$/.test(text) && changeGoal(app, { ...goal, within: Number(text) || undefined })
      }
    />
  );
}

function ReachFields({ goal }: { goal: GoalOf<"reach"> }): ReactNode {
  const app = useApp();
  const isDeadlock = goal.condition === undefined;
  const toDeadlock = (): void => changeGoal(app, { ...goal, condition: undefined });
  return (
    <>
      <fieldset className="options" aria-label="The marking">
        <Check
          group={goal.id}
          isOn={isDeadlock}
          onChange={() =>
            goal.condition ? undoable(app, "Removed the condition.", toDeadlock) : toDeadlock()
          }
        >
          A deadlock
        </Check>
        <Check
          group={goal.id}
          isOn={!isDeadlock}
          onChange={() => changeGoal(app, { ...goal, condition: "" })}
        >
          One that meets a condition
        </Check>
      </fieldset>
      {!isDeadlock && (
        <Field
          label="Condition"
          className="net-source"
          hint="Written like an invariant, such as sold == 2 or len(waiting) > 1."
          value={goal.condition}
          onChange={(condition) => changeGoal(app, { ...goal, condition })}
        />
      )}
      <Limit goal={goal} label="Most steps" />
    </>
  );
}

function ExposeFields({ goal }: { goal: GoalOf<"expose"> }): ReactNode {
  const app = useApp();
  const [isEditing, setEditing] = useState(false);
  const subject = subjectFile(useValue(setupAtom, (setup) => setup.binding));
  const builtIn = useBuiltIn();
  const variants = builtIn?.variants ?? [];
  if (!subject?.text)
    return (
      <p className="aside">
        A fault goes into a copy of the subject's file. In the Adapter tab, first paste the subject or press
        Edit a copy.
      </p>
    );
  const { path } = subject;
  const text = goal.path === path ? goal.text : undefined;
  const take = (chosen: string): void => {
    const variant = variants.find(({ name }) => name === chosen);
    if (!variant) return;
    const base = builtIn?.binding.files[0]?.text;
    const change = (): void =>
      changeGoal(app, { ...goal, path, name: variant.title, text: variant.text, base });
    if (goal.text === undefined && !goal.name) change();
    else undoable(app, "Replaced the faulty version with a built-in one.", change);
  };
  const version = { path, text: text ?? subject.text, base: text && goal.base, right: subject.text };
  return (
    <>
      {variants.length > 0 && (
        <label className="field">
          A built-in fault
          <select
            value={variants.find((each) => each.text === text)?.name ?? ""}
            onChange={({ target }) => take(target.value)}
          >
            <option value="">{text === undefined ? "Choose one, or write your own" : "Your own"}</option>
            {variants.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </label>
      )}
      <Field
        label="What goes wrong, as students are told"
        value={goal.name}
        onChange={(name) => changeGoal(app, { ...goal, name })}
      />
      <button type="button" className="button" onClick={() => setEditing(true)}>
        <FilePen /> {text === undefined ? "Write" : "Edit"} the faulty version
        {isStale(version) && <span className="badge caution">stale</span>}
      </button>
      <Check isOn={goal.isHidden} onChange={(isHidden) => changeGoal(app, { ...goal, isHidden })}>
        Keep it out of the link, and mark this goal only when grading
      </Check>
      <Limit goal={goal} label="Most events" />
      {isEditing && (
        <FaultDialog
          version={version}
          onChange={(change) => changeGoal(app, { ...goal, path, ...change })}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}

export function NetGoalFields({ goal }: { goal: NetGoal }): ReactNode {
  return goal.kind === "reach" ? <ReachFields goal={goal} /> : <ExposeFields goal={goal} />;
}
