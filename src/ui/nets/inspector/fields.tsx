import { type ComponentProps, type ReactNode, useState } from "react";
import { elementKey, type Field as FieldName, type Net, type NetElement } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { type NodeElement, sameElement } from "../editing/elements";
import { rename, whyNotNamed } from "../editing/nodes";
import { useProblems } from "../slots";
import { edit } from "../state/edits";
import { netAtom } from "../state/open-net";
import { useNetRules } from "../state/rules";

/** A name takes effect on Enter or on leaving, since half of one may be another node's. */
export function NameField({ node, onDone }: { node: NodeElement; onDone?: () => void }): ReactNode {
  const app = useApp();
  const [draft, setDraft] = useState<string>();
  const name = (draft ?? node.name).trim();
  const refusal = useValue(netAtom, ({ net }) =>
    draft === undefined ? undefined : whyNotNamed(net, node.name, name),
  );
  const { isLocked } = useNetRules();
  const commit = (): void => {
    if (draft !== undefined && !refusal) edit(app, (net) => rename(net, node, name));
    setDraft(undefined);
  };
  return (
    <Field
      label="Name"
      readOnly={isLocked}
      value={draft ?? node.name}
      hint={refusal}
      aria-invalid={refusal !== undefined}
      onChange={setDraft}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Escape") setDraft(undefined);
        if (event.key !== "Enter" || refusal) return;
        commit();
        onDone?.();
      }}
    />
  );
}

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
