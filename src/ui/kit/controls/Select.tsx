import type { ComponentProps, ReactNode } from "react";

interface SelectProps<T> extends Omit<ComponentProps<"select">, "onChange"> {
  /** It stands above the control, or with `isInline` before it. */
  label?: string;
  isInline?: boolean;
  options: readonly T[];
  labelOf?: (option: T) => string;
  onChange: (option: T) => void;
}

/** Its children, such as a placeholder, come before the options. */
export function Select<T extends string | number>(props: SelectProps<T>): ReactNode {
  const { label, isInline, options, labelOf = String, onChange, children, ...rest } = props;
  const select = (
    <select
      {...rest}
      onChange={({ target }) => onChange(options.find((each) => `${each}` === target.value) as T)}
    >
      {children}
      {options.map((each) => (
        <option key={each} value={each}>
          {labelOf(each)}
        </option>
      ))}
    </select>
  );
  if (!label) return select;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is in a variable
    <label className={isInline ? "check" : "field"}>
      {label}
      {select}
    </label>
  );
}
