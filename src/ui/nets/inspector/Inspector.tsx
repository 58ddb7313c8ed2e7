import { ArrowLeft, CircleAlert, CopyPlus, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { describeProblem, type Net, type NetElement, type Problem } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { arcAt, elementsOf, isNode, named } from "../editing/elements";
import { useProblems } from "../slots";
import { selectElements, selectionAtom } from "../state/editor";
import { duplicateSelection, removeSelection } from "../state/edits";
import { netAtom } from "../state/open-net";
import { useNetRules } from "../state/rules";
import { ElementLinks, shortName } from "./ElementLinks";
import { SourceField } from "./fields";
import { ArcForm, PlaceForm, TransitionForm } from "./forms";

const MAX_PROBLEMS = 10;

function ProblemList({ kind, problems }: { kind: "problems" | "warnings"; problems: Problem[] }): ReactNode {
  const app = useApp();
  if (problems.length === 0) return null;
  return (
    <ul
      className="callout net-mistakes"
      data-tone={kind === "problems" ? "bad" : "unknown"}
      aria-label={kind === "problems" ? "Mistakes" : "Warnings"}
    >
      {problems.slice(0, MAX_PROBLEMS).map((problem) => (
        <li key={describeProblem(problem) + problem.field + problem.start} className="with-icon">
          {kind === "problems" ? <CircleAlert /> : <TriangleAlert />}
          {isNode(problem.element) || problem.element.kind === "arc" ? (
            <button type="button" onClick={() => selectElements(app, [problem.element])}>
              {describeProblem(problem)}
            </button>
          ) : (
            describeProblem(problem)
          )}
        </li>
      ))}
    </ul>
  );
}

function Overview({ net }: { net: Net }): ReactNode {
  const elements = [...elementsOf(net).values()];
  const { isLocked } = useNetRules();
  return (
    <>
      <ProblemList kind="problems" problems={useProblems()} />
      <ProblemList kind="warnings" problems={useValue(netAtom).warnings} />
      {!isLocked && (
        <SourceField
          element={{ kind: "declaration", name: "" }}
          field="name"
          label="Title"
          placeholder="Untitled net"
          value={net.name}
          write={(net, name) => ({ ...net, name })}
        />
      )}
      <p className="aside">
        {isLocked
          ? "Select a place, a transition or an arc to read about it."
          : "Select a place, a transition or an arc to edit it. Types and constants are declared in the text."}
      </p>
      <ElementLinks title="Places" elements={elements.filter(({ kind }) => kind === "place")} />
      <ElementLinks title="Transitions" elements={elements.filter(({ kind }) => kind === "transition")} />
    </>
  );
}

function Form({ net, element }: { net: Net; element: NetElement }): ReactNode {
  if (element.kind === "arc") {
    const arc = arcAt(net, element);
    return arc && <ArcForm net={net} element={element} arc={arc} />;
  }
  if (!isNode(element)) return null;
  const [place, transition] = [named(net.places, element.name), named(net.transitions, element.name)];
  if (place) return <PlaceForm net={net} place={place} />;
  return transition && <TransitionForm transition={transition} />;
}

export function Inspector(): ReactNode {
  const app = useApp();
  const { net, isBehind } = useValue(netAtom);
  const selection = useValue(selectionAtom);
  const [only] = selection.length === 1 ? selection : [];
  const { isLocked } = useNetRules();
  const form = useRef<HTMLFieldSetElement>(null);
  const hadFocus = form.current?.contains(document.activeElement);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a link that leads to another element vanishes, and the focus must not
  useEffect(() => {
    if (hadFocus && document.activeElement === document.body) form.current?.focus({ preventScroll: true });
  }, [selection]);
  return (
    <fieldset ref={form} tabIndex={-1} className="net-form" disabled={isBehind} aria-label="Properties">
      {selection.length === 0 ? (
        <Overview net={net} />
      ) : (
        <>
          <div className="net-heading">
            <IconButton label="Back to the whole net" onClick={() => selectElements(app, [])}>
              <ArrowLeft />
            </IconButton>
            <h2>
              {only ? only.kind : `${selection.length} selected`}{" "}
              {only?.kind === "arc" && <code>{shortName(only)}</code>}
            </h2>
            {selection.some(isNode) && !isLocked && (
              <IconButton label="Duplicate" onClick={() => duplicateSelection(app)}>
                <CopyPlus />
              </IconButton>
            )}
            {!isLocked && (
              <IconButton label="Delete" onClick={() => removeSelection(app)}>
                <Trash2 />
              </IconButton>
            )}
          </div>
          {only ? (
            <Form key={only.kind} net={net} element={only} />
          ) : (
            <ElementLinks title="Selected" elements={selection} />
          )}
        </>
      )}
    </fieldset>
  );
}
