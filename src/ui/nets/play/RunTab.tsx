import { Ban, Play, Plus, Trash2 } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useRef } from "react";
import { counted } from "../../../base/text/plurals";
import { describeTokens, tokensIn } from "../../../nets/marking";
import { describeStep, type Step } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Select } from "../../kit/controls/Select";
import { Bindings } from "../canvas/Prompt";
import { PlaceRow } from "../inspector/ElementLinks";
import { useSlots } from "../slots";
import { selectElements } from "../state/editor";
import { MAX_BINDINGS, type Moment, momentAtom, playbackAtom, reasonsAgainst } from "../state/playback";
import { fireStep, loadRun, makeMarkingInitial, removeRun, seek } from "../state/playing";
import { useNetRules } from "../state/rules";
import { stepsOf } from "./timeline";

/** A long run is listed only about the step on show. The slider reaches the rest. */
const REACH = 60;

function TimelineList(): ReactNode {
  const app = useApp();
  const { timeline, firings, moment } = useValue(playbackAtom);
  const { RunActions } = useSlots();
  const { runs, run, step } = timeline;
  const steps = stepsOf(timeline);
  const first = Math.max(0, step - REACH);
  const numbers = [...steps.keys(), steps.length].slice(first, step + REACH);
  const list = useRef<HTMLOListElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows the current step
  useEffect(() => {
    const [outer, item] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current=true]")];
    if (!outer || !item) return;
    outer.scrollTop = Math.min(
      item.offsetTop - 8,
      Math.max(outer.scrollTop, item.offsetTop + item.offsetHeight + 8 - outer.clientHeight),
    );
  }, [timeline]);
  return (
    <section className="pane" aria-label="Timeline">
      <div className="net-subbar">
        <h2>Timeline</h2>
        {(runs.length > 1 || runs[run]?.name) && (
          <Select
            aria-label="Run on show"
            value={run}
            options={[...runs.keys()]}
            labelOf={(index) =>
              `${runs[index]?.name ?? `Run ${index + 1}`}, ${counted(runs[index]?.steps.length ?? 0, "step")}`
            }
            onChange={(index) => seek(app, Number.MAX_SAFE_INTEGER, index)}
          />
        )}
        <span className="spacer" />
        <RunActions />
        <IconButton label="New run" disabled={steps.length === 0} onClick={() => loadRun(app, { steps: [] })}>
          <Plus />
        </IconButton>
        <IconButton label="Remove this run" disabled={steps.length === 0} onClick={() => removeRun(app)}>
          <Trash2 />
        </IconButton>
      </div>
      <ol ref={list} className="scroll net-chips net-steps" aria-label="Steps">
        {numbers.map((number) => {
          const each = steps[number - 1];
          return (
            <li key={number}>
              <button
                type="button"
                aria-current={number === step}
                data-ahead={number > step}
                disabled={number > firings.length}
                onClick={() => seek(app, number)}
              >
                {each && <small>{number}</small>} {each ? describeStep(each) : "start"}
              </button>
            </li>
          );
        })}
      </ol>
      <p className="aside net-foot">
        {moment && firings.length < steps.length
          ? `Step ${firings.length + 1} no longer fires on this net.`
          : step < steps.length
            ? "Fire something else here to start a branch. This run is kept."
            : steps.length === 0 && "Fire a transition, or press Play for a random run."}
      </p>
    </section>
  );
}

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

function TransitionList(): ReactNode {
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
        <ul className="scroll" aria-label="Transitions to fire">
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

function MarkingList(): ReactNode {
  const app = useApp();
  const { moment, timeline } = useValue(playbackAtom);
  const { isLocked } = useNetRules();
  const marked = (moment?.checked.source.places ?? []).flatMap(({ name }) => {
    const tokens = moment ? tokensIn(moment.checked, moment.marking, name) : [];
    return tokens.length > 0 ? { name, tokens } : [];
  });
  return (
    <section className="pane" aria-label="Tokens">
      <div className="net-subbar">
        <h2>Marking</h2>
        <span className="spacer" />
        {!isLocked && (
          <Button
            look="quiet"
            disabled={timeline.step === 0}
            title="Write this marking into the net as its initial one"
            onClick={() => makeMarkingInitial(app)}
          >
            Make it initial
          </Button>
        )}
      </div>
      <ul className="scroll" aria-label="Marking">
        {marked.map(({ name, tokens }) => (
          <PlaceRow key={name} name={name} figure={describeTokens(tokens)} />
        ))}
        {moment && marked.length === 0 && <li className="net-row aside">No place has a token.</li>}
      </ul>
    </section>
  );
}

export function RunTab(): ReactNode {
  return (
    <>
      <TimelineList />
      <TransitionList />
      <MarkingList />
    </>
  );
}
