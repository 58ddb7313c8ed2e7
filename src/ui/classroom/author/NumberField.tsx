import { type ReactNode, useState } from "react";
import { Field } from "../../kit/controls/Field";

interface NumberFieldProps {
  label: string;
  min: number;
  max: number;
  value: number;
  onChange: (value: number) => void;
}

/** Half-typed text stays in the field, and only a number within bounds goes further. */
export function NumberField({ label, min, max, value, onChange }: NumberFieldProps): ReactNode {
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
