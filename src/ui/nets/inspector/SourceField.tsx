import { type ComponentProps, type ReactNode, useState } from "react";
import { elementKey, type Field as FieldName, type Net, type NetElement } from "../../../nets/net";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { sameElement } from "../editing/elements";
import { useProblems } from "../slots";
import { edit } from "../state/edits";
import { useNetRules } from "../state/rules";

interface SourceFieldProps
  extends Pick<ComponentProps<typeof Field>, "label" | "hint" | "placeholder" | "list" | "autoFocus"> {
  element: NetElement;
  field: FieldName;
  value: string | undefined;
  write: (net: Net, text: string) => Net;
}

/** An inscription. Each keystroke goes into the net, and what is wrong with it shows below. */
export function SourceField(props: SourceFieldProps): ReactNode {
  const { element, field, value = "", write, hint, ...rest } = props;
  const app = useApp();
  // The net gets the text trimmed, which must not take away the space that was just typed.
  const [typed, setTyped] = useState(value);
  const problem = useProblems().find((each) => each.field === field && sameElement(each.element, element));
  const { isLocked } = useNetRules();
  return (
    <Field
      {...rest}
      className="net-source"
      readOnly={isLocked}
      value={typed.trim() === value ? typed : value}
      hint={problem?.message ?? hint}
      aria-invalid={problem !== undefined}
      onChange={(text) => {
        setTyped(text);
        edit(app, (net) => write(net, text.trim()), elementKey(element) + field);
      }}
    />
  );
}
