import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Invariant } from "../../../nets/net";
import type { StateSpace } from "../../../nets/search/state-space";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { remove } from "../editing/nodes";
import { SourceField } from "../inspector/fields";
import { edit } from "../state/edits";
import { netAtom } from "../state/open-net";
import { FoundRun, Verdict } from "./controls";

interface RowProps {
  invariant: Invariant;
  index: number;
  isNew: boolean;
  result: StateSpace["invariants"][number] | undefined;
}

function InvariantRow({ invariant, index, isNew, result }: RowProps): ReactNode {
  const app = useApp();
  const element = { kind: "invariant", index } as const;
  const label = invariant.name || `Invariant ${index + 1}`;
  return (
    <li className="stack">
      <div className="net-removable">
        <SourceField
          element={element}
          field="condition"
          label={label}
          autoFocus={isNew}
          value={invariant.condition}
          write={(net, condition) => ({
            ...net,
            invariants: net.invariants.with(index, { ...invariant, condition }),
          })}
        />
        <IconButton label={`Remove ${label}`} onClick={() => edit(app, (net) => remove(net, [element]))}>
          <Trash2 />
        </IconButton>
      </div>
      {result?.status === "holds" && <Verdict tone="good">Holds in every state</Verdict>}
      {result?.status === "unknown" && <Verdict tone="unknown">Not decided</Verdict>}
      {result?.status === "broken" && <Verdict tone="bad">Broken</Verdict>}
      {result?.run && <FoundRun name={`Breaking ${label}`} steps={result.run} />}
    </li>
  );
}

export function Invariants({ space }: { space: StateSpace | undefined }): ReactNode {
  const app = useApp();
  const { net, isBehind } = useValue(netAtom);
  const [newest, setNewest] = useState<number>();
  const add = (): void => {
    setNewest(net.invariants.length);
    edit(app, (net) => ({ ...net, invariants: [...net.invariants, { condition: "" }] }));
  };
  return (
    <fieldset className="net-form net-invariants" disabled={isBehind} aria-label="Invariants">
      <h2>Invariants</h2>
      <p className="aside">
        Conditions that should hold in every marking, such as <code>free + used == 3</code>. A place with
        values is a list: <code>len(eating) &lt;= 2</code>.
      </p>
      <ul className="stack">
        {[...net.invariants.entries()].map(([index, invariant]) => (
          <InvariantRow
            key={index}
            invariant={invariant}
            index={index}
            isNew={index === newest}
            result={space?.invariants.find((each) => each.index === index)}
          />
        ))}
      </ul>
      <Button onClick={add}>
        <Plus /> Add an invariant
      </Button>
    </fieldset>
  );
}
