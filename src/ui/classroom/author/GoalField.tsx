import { lazy, type ReactNode, Suspense, useState } from "react";
import type { FormField } from "../../../classroom/goals/fields";
import type { Goal } from "../../../classroom/goals/kinds";
import type { Task } from "../../../classroom/schema";
import { useApp } from "../../kit/app";
import { Check } from "../../kit/controls/Check";
import { Field } from "../../kit/controls/Field";
import { CodeArea, OptionSelect, Options } from "../controls";
import { changeGoal } from "./authoring";
import { ChoiceEditor, SeveralEditor } from "./ChoiceEditor";
import { FaultsEditor } from "./FaultsEditor";

const SubjectFaultEditor = lazy(() => import("./SubjectFaultEditor"));

const MOST_ROWS = 14;

/** Such goals share the task's faulty versions, which the first of them shows. */
function hasFaults({ kind }: Goal): boolean {
  return kind === "faults" || kind === "property" || kind === "doubles";
}

type NumberFieldProps = Extract<FormField<Goal>, { type: "number" }> & { onChange(value: number): void };
type GoalFieldProps = { field: FormField<Goal>; goal: Goal; task: Task };

/** Half-typed text stays in the field, and only a number within bounds goes further. */
function NumberField({ label, min, max, value, onChange }: NumberFieldProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const read = (text: string): number | undefined => {
    const number = text.trim() === "" ? Number.NaN : Number(text.replace(",", "."));
    return number >= min && number <= max ? number : undefined;
  };
  const isWrong = typed !== undefined && read(typed) === undefined;
  return (
    <Field
      label={label}
      inputMode="decimal"
      value={typed ?? value}
      aria-invalid={isWrong}
      hint={isWrong ? `From ${min} to ${max}` : undefined}
      onBlur={() => setTyped(undefined)}
      onChange={(text) => {
        setTyped(text);
        onChange(read(text) ?? value);
      }}
    />
  );
}

/** Draws one field of the form that a kind of goal describes. */
export function GoalField({ field, goal, task }: GoalFieldProps): ReactNode {
  const app = useApp();
  const { label } = field;
  if (field.type === "note") return <p className="aside">{field.label}</p>;
  if (field.type === "editor") {
    return (
      <Suspense>
        {goal.kind === "choice" && <ChoiceEditor goal={goal} />}
        {goal.kind === "several" && <SeveralEditor goal={goal} />}
        {label === "faults" && task.goals.find(hasFaults) === goal && <FaultsEditor task={task} />}
        {goal.kind === "expose" && <SubjectFaultEditor goal={goal} />}
      </Suspense>
    );
  }
  // Each control below gives the type of value that its field takes.
  const onChange = (value: unknown): void =>
    changeGoal(app, goal, field.set(value as never), field.undoMessage);
  switch (field.type) {
    case "text":
      return (
        <Field
          label={label}
          hint={field.hint}
          className={field.isCode ? "net-source" : undefined}
          value={field.value}
          onChange={onChange}
        />
      );
    case "lines":
      return (
        <CodeArea
          label={label}
          rows={Math.min(MOST_ROWS, Math.max(3, field.value.split("\n").length + 1))}
          placeholder={field.placeholder}
          value={field.value}
          onChange={({ target }) => onChange(target.value)}
        />
      );
    case "check":
      return (
        <Check isOn={field.value} onChange={onChange}>
          {label}
        </Check>
      );
    case "number":
      return <NumberField {...field} onChange={onChange} />;
    case "limit":
      return (
        <Field
          label={label}
          inputMode="numeric"
          placeholder="Any number"
          value={field.value ?? ""}
          onChange={(text) => /^\d{0,4}$/.test(text) && onChange(Number(text) || undefined)}
        />
      );
    case "select":
      return <OptionSelect {...field} onChange={onChange} />;
    default: {
      const { type, options, value } = field;
      return (
        <Options className="options bounded" aria-label={label} {...{ type, options, value, onChange }} />
      );
    }
  }
}
