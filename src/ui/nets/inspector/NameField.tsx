import { type ReactNode, useState } from "react";
import { useApp, useValue } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import type { NodeElement } from "../editing/elements";
import { rename, whyNotNamed } from "../editing/nodes";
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
