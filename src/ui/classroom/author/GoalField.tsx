import { lazy, type ReactNode, Suspense, useState } from "react";
import type { FormField } from "../../../classroom/goals/fields";
import type { Goal } from "../../../classroom/goals/kinds";
import type { Task } from "../../../classroom/schema";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { OptionSelect, Options } from "../controls";
import { changeGoal } from "./authoring";
import { ChoiceEditor } from "./ChoiceEditor";
import { FaultsEditor } from "./FaultsEditor";

const SubjectFaultEditor = lazy(() => import("./SubjectFaultEditor"));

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
  if (field.type === "note") return <p className="aside">{field.label}</p>;
  if (field.type === "editor") {
    return (
      <Suspense>
        {goal.kind === "choice" && <ChoiceEditor goal={goal} />}
        {goal.kind === "faults" && <FaultsEditor task={task} />}
        {goal.kind === "expose" && <SubjectFaultEditor goal={goal} />}
      </Suspense>
    );
  }
  const { label } = field;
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
