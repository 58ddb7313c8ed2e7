import { type ReactNode, useId } from "react";
import {
  ARC_KINDS,
  type Arc,
  type ArcKind,
  arcElement,
  type Net,
  type Place,
  type Transition,
} from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { changeArc, changeArcKind } from "../editing/arcs";
import { type ArcElement, named } from "../editing/elements";
import { changePlace, changeTransition } from "../editing/nodes";
import { edit } from "../state/edits";
import { type Moment, momentAtom, reasonsAgainst } from "../state/playback";
import { useNetRules } from "../state/rules";
import { ElementLinks } from "./ElementLinks";
import { NameField, SourceField } from "./fields";

const COMMON_TYPES = ["int", "str", "bool", "range(3)", "tuple[int, str]", "list[int]"];

/** What each kind of arc does, and which tokens it is about if it has no inscription. */
const ARCS: Record<ArcKind, { meaning: string; byDefault: string }> = {
  input: { meaning: "Input: takes tokens", byDefault: "any one token" },
  output: { meaning: "Output: gives tokens", byDefault: "" },
  read: { meaning: "Read: needs tokens, and leaves them", byDefault: "any one token" },
  inhibitor: { meaning: "Inhibitor: needs them to be absent", byDefault: "any token" },
  reset: { meaning: "Reset: empties the place", byDefault: "all tokens" },
};

export function PlaceForm({ net, place }: { net: Net; place: Place }): ReactNode {
  const { name, type } = place;
  const element = { kind: "place", name } as const;
  const types = useId();
  const bound = (field: "type" | "tokens" | "capacity" | "final") => ({
    element,
    field,
    value: place[field],
    write: (net: Net, text: string) => changePlace(net, name, { [field]: text }),
  });
  const declared = net.declarations.filter(({ kind }) => kind !== "const").map((each) => each.name);
  const arcs = net.transitions.flatMap((transition) =>
    transition.arcs.filter((arc) => arc.place === name).map((arc) => arcElement(transition.name, arc)),
  );
  return (
    <>
      <NameField node={element} />
      <SourceField
        {...bound("tokens")}
        label="Initial tokens"
        placeholder={type ? "none" : "0"}
        hint={type && "Values with commas between. 2 of x repeats one."}
      />
      <SourceField {...bound("capacity")} label="Capacity" placeholder="unlimited" />
      <SourceField {...bound("type")} label="Type" placeholder="plain tokens" list={types} />
      <datalist id={types}>
        {[...new Set([...declared, ...COMMON_TYPES])].map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      {(!type || place.final) && (
        <SourceField
          {...bound("final")}
          label="Final tokens"
          placeholder="none"
          hint="Those that a run is meant to end with."
        />
      )}
      <ElementLinks title="Arcs" elements={arcs} />
    </>
  );
}

function describeEnabling(moment: Moment, name: string): string {
  if (moment.enabled.has(name)) return "It can fire now.";
  return ["It cannot fire now.", ...reasonsAgainst(moment, name).map(({ message }) => message)].join(" ");
}

export function TransitionForm({ transition }: { transition: Transition }): ReactNode {
  const app = useApp();
  const { name, arcs } = transition;
  const element = { kind: "transition", name } as const;
  const moment = useValue(momentAtom);
  const { isLocked } = useNetRules();
  const bound = (field: "guard" | "variables" | "api" | "label") => ({
    element,
    field,
    value: transition[field],
    write: (net: Net, text: string) => changeTransition(net, name, { [field]: text }),
  });
  return (
    <>
      <NameField node={element} />
      <SourceField
        {...bound("guard")}
        label="Guard"
        placeholder="always"
        hint="A condition, such as x > 0 and x != y."
      />
      <SourceField
        {...bound("variables")}
        label="Variables"
        placeholder="none"
        hint="Those that no arc binds, such as i in range(3)."
      />
      <SourceField
        {...bound("api")}
        label="In the API"
        placeholder="a call of this name"
        hint="For scenarios: call put(item) blocks, call get returns item, resume put, cancel put, observe size returns n, or internal."
      />
      <SourceField
        {...bound("label")}
        label="Label in PNML"
        placeholder={name}
        hint="Its activity in a log. Several transitions may share one."
      />
      {!isLocked && (
        <Check
          isOn={transition.silent === true}
          onChange={(isOn) => edit(app, (net) => changeTransition(net, name, { silent: isOn || undefined }))}
        >
          Silent: it stands for no activity
        </Check>
      )}
      {moment && <p className="aside">{describeEnabling(moment, name)}</p>}
      <ElementLinks title="Arcs" elements={arcs.map((arc) => arcElement(name, arc))} />
    </>
  );
}

export function ArcForm({ net, element, arc }: { net: Net; element: ArcElement; arc: Arc }): ReactNode {
  const app = useApp();
  const type = named(net.places, arc.place)?.type;
  const { isLocked } = useNetRules();
  const patternHint =
    arc.kind === "output"
      ? "Values, such as x + 1 or (x, y)."
      : "Patterns, such as x, (x, 0) or [first, *rest].";
  const weightHint = arc.kind === "inhibitor" ? "It blocks from this many tokens on." : undefined;
  return (
    <>
      <Select
        label="Kind"
        value={arc.kind}
        disabled={isLocked}
        options={ARC_KINDS}
        labelOf={(kind) => ARCS[kind].meaning}
        onChange={(kind) => edit(app, (net) => changeArcKind(net, element, kind))}
      />
      {(arc.kind !== "reset" || type || arc.inscription) && (
        <SourceField
          element={element}
          field="inscription"
          value={arc.inscription}
          write={(net, inscription) => changeArc(net, element, { inscription })}
          label={type ? "Inscription" : "Weight"}
          placeholder={type ? ARCS[arc.kind].byDefault : "1"}
          hint={type ? `${patternHint} The place holds ${type}.` : weightHint}
        />
      )}
      {Boolean(arc.bends?.length) && (
        <Button onClick={() => edit(app, (net) => changeArc(net, element, { bends: [] }))}>Straighten</Button>
      )}
      <ElementLinks
        title="Joins"
        elements={[
          { kind: "place", name: element.place },
          { kind: "transition", name: element.transition },
        ]}
      />
    </>
  );
}
