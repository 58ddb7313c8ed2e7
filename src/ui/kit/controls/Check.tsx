import type { ReactNode } from "react";

interface CheckProps {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  /** Radio buttons that share it are one choice. Without it, this is a checkbox. */
  group?: string;
  children: ReactNode;
}

export function Check({ isOn, onChange, group, children }: CheckProps): ReactNode {
  return (
    <label className="check">
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={isOn}
        onChange={({ target }) => onChange(target.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

export function toggled<T>(items: T[], item: T, isOn: boolean): T[] {
  return [...items.filter((each) => each !== item), ...(isOn ? [item] : [])];
}
