import { Trash2 } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import type { Option } from "../../classroom/goals/fields";
import { useApp } from "../kit/app";
import { IconButton } from "../kit/controls/Button";
import { Check, toggled } from "../kit/controls/Check";
import { Markdown } from "../kit/controls/Markdown";
import { Select } from "../kit/controls/Select";
import { undoable } from "../workspace/undo";

interface RemoveButtonProps {
  label: string;
  /** Ends the message "Removed", which offers to undo it. */
  what: string;
  disabled?: boolean;
  onRemove: () => void;
}

export function RemoveButton({ what, onRemove, ...rest }: RemoveButtonProps): ReactNode {
  const app = useApp();
  return (
    <IconButton {...rest} onClick={() => undoable(app, `Removed ${what}.`, onRemove)}>
      <Trash2 />
    </IconButton>
  );
}

interface OptionsProps extends Omit<ComponentProps<"fieldset">, "onChange"> {
  type: "radios" | "checkboxes";
  options: Option[];
  value: string[];
  legend?: ReactNode;
  onChange: (chosen: string[]) => void;
}

export function Options({
  type,
  options,
  value: chosen,
  legend,
  onChange,
  ...rest
}: OptionsProps): ReactNode {
  const group = useId();
  return (
    <fieldset className="options" {...rest}>
      {legend && <legend>{legend}</legend>}
      {options.map(({ value, text, isCode, badge }) => (
        <Check
          key={value}
          group={type === "radios" ? group : undefined}
          isOn={chosen.includes(value)}
          onChange={(isOn) => onChange(type === "radios" ? [value] : toggled(chosen, value, isOn))}
        >
          {isCode ? <code>{text}</code> : <Markdown text={text} isInline />}{" "}
          {badge && <span className="badge good">{badge}</span>}
        </Check>
      ))}
    </fieldset>
  );
}

interface OptionSelectProps {
  label: string;
  value: string;
  options: Option[];
  onChange: (value: string) => void;
}

export function OptionSelect({ label, value, options, onChange }: OptionSelectProps): ReactNode {
  const texts = new Map(options.map((option) => [option.value, option.text]));
  const labelOf = (each: string): string => texts.get(each) ?? each;
  return (
    <Select label={label} value={value} options={[...texts.keys()]} labelOf={labelOf} onChange={onChange} />
  );
}

export function CodeArea({ label, ...rest }: { label: string } & ComponentProps<"textarea">): ReactNode {
  return (
    <label className="field">
      {label}
      <textarea className="code" wrap="off" spellCheck={false} {...rest} />
    </label>
  );
}
