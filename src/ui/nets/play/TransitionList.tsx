import { Ban, Play } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { describeStep, type Step } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { Bindings } from "../canvas/Prompt";
import { selectElements } from "../state/editor";
import { MAX_BINDINGS, type Moment, momentAtom, reasonsAgainst } from "../state/playback";
import { fireStep } from "../state/playing";

const MAX_DISABLED = 40;

function TransitionRow({ name, steps, moment }: { name: string; steps: Step[]; moment: Moment }): ReactNode {
  const app = useApp();
  const [first, second] = steps;
  const remark = !first
    ? reasonsAgainst(moment, name)[0]?.message
    : second
      ? `${steps.length}${steps.length >= MAX_BINDINGS ? " or more" : ""} bindings`
      : describeStep(first).slice(name.length);
  // The button is the same whatever the state, so that it keeps the focus.
  return (
    <li>
      <Popover.Root>
        <Popover.Trigger
          className="net-row"
          data-enabled={first !== undefined}
          {...(!second && { "aria-haspopup": undefined, "aria-expanded": undefined })}
          onClick={(event) => {
            if (second) return;
            event.preventDefault();
            if (first) fireStep(app, first);
            else selectElements(app, [{ kind: "transition", name }]);
          }}
        >
          {first ? <Play role="img" aria-label="Fire" /> : <Ban role="img" aria-label="Disabled:" />}{" "}
          <code>{name}</code> <small title={remark}>{remark}</small>
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content
            className="floating net-prompt"
            aria-label={`Bindings of ${name}`}
            align="start"
            collisionPadding={8}
          >
            <Bindings steps={steps} />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
    </li>
  );
}

export function TransitionList(): ReactNode {
  const moment = useValue(momentAtom);
  const enabled = [...(moment?.enabled.keys() ?? [])];
  const disabled =
    moment?.checked.source.transitions.map(({ name }) => name).filter((name) => !moment.enabled.has(name)) ??
    [];
  return (
    <section className="pane" aria-label="Firing">
      <div className="net-subbar">
        <h2>Transitions</h2>
        <span className="aside">{enabled.length} enabled</span>
      </div>
      {moment ? (
        <ul className="scroll rows" aria-label="Transitions to fire">
          {[...enabled, ...disabled.slice(0, MAX_DISABLED)].map((name) => (
            <TransitionRow key={name} name={name} steps={moment.enabled.get(name) ?? []} moment={moment} />
          ))}
          {disabled.length > MAX_DISABLED && (
            <li className="net-row aside">and {disabled.length - MAX_DISABLED} more that are disabled</li>
          )}
        </ul>
      ) : (
        <Empty title="The net cannot run">Mend the mistake that is named under it.</Empty>
      )}
    </section>
  );
}
