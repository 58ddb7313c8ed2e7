import { CircleAlert, LoaderCircle } from "lucide-react";
import { type ReactNode, useLayoutEffect } from "react";
import { describeProblem } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { useListener } from "../../kit/use-listener";
import { isCrowded } from "../drawing/net-scene";
import type { ArcStyle } from "../editing/arcs";
import { nodesOf } from "../layout/positions";
import { useProblems } from "../slots";
import { awaitingLayoutAtom, drawnAtom, isDrawable, layOutFirst, layoutAtom } from "../state/drawn";
import { arcStyleAtom, refusalAtom, type Tool, toolAtom } from "../state/editor";
import { netAtom } from "../state/open-net";
import type { NetPanes } from "../state/panes";
import { momentAtom } from "../state/playback";
import { onKeyDown, onPaste } from "./keys";
import { NetCanvas } from "./NetCanvas";
import { NetLegend } from "./NetLegend";
import { Toolbar } from "./Toolbar";

const ARC_STYLES: Record<ArcStyle, string> = {
  flow: "Ordinary",
  read: "Read",
  inhibitor: "Inhibitor",
  reset: "Reset",
};

const HINTS: Record<Tool, string> = {
  fire: "Click a transition marked ▶ to fire it, or another to see what it lacks.",
  select: "Click or drag a box to select. Double-click to rename. Drag an arc to bend it.",
  place: "Click to add a place.",
  transition: "Click to add a transition.",
  arc: "Drag from one node to another, or to empty ground for a new one.",
  token: "Click a place to add an initial token. With Shift, take one away.",
};

/** The one thing that the user most needs to know about the canvas now. */
function Hint(): ReactNode {
  const tool = useValue(toolAtom);
  const refusal = useValue(refusalAtom);
  const { parsed, net } = useValue(netAtom);
  const fault = useValue(momentAtom, (moment) => moment?.fault);
  const [[unreadable], [problem]] = [parsed.problems, useProblems()];
  const trouble =
    refusal ??
    (unreadable && `Line ${unreadable.line}: ${unreadable.message}`) ??
    (problem && describeProblem(problem)) ??
    fault;
  const isTerse = isCrowded(net) && (tool === "fire" || tool === "select");
  const advice = `${HINTS[tool]}${isTerse ? " Point at one, or select it, to read its inscriptions." : ""}`;
  return (
    <p
      className="net-hint"
      data-trouble={trouble !== undefined}
      role="status"
      aria-label="Hint"
      title={trouble}
    >
      {trouble && <CircleAlert />}
      <span>{trouble ?? advice}</span>
    </p>
  );
}

function ArcStyles(): ReactNode {
  const app = useApp();
  const current = useValue(arcStyleAtom);
  return (
    <fieldset className="segments net-corner" aria-label="Kind of arc">
      {Object.entries(ARC_STYLES).map(([style, label]) => (
        <button
          key={style}
          type="button"
          aria-pressed={style === current}
          onClick={() => app.set(arcStyleAtom, style as ArcStyle)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}

export function NetPane({ panes }: { panes?: NetPanes }): ReactNode {
  const app = useApp();
  const tool = useValue(toolAtom);
  const isBehind = useValue(netAtom, (model) => model.isBehind);
  const net = useValue(drawnAtom);
  const layout = useValue(layoutAtom);
  const awaitingLayout = useValue(awaitingLayoutAtom);
  useLayoutEffect(() => void (awaitingLayout && layOutFirst(app, awaitingLayout)), [awaitingLayout]);
  useListener("keydown", onKeyDown);
  useListener("paste", onPaste);
  return (
    <section className="pane net-pane" aria-label="Net">
      <Toolbar panes={panes} />
      <div className="graph-body" data-behind={isBehind} data-tool={tool}>
        {isDrawable(net) ? (
          <NetCanvas />
        ) : (
          <Empty title="This net is too large to draw">
            You can still edit its text, play it from the lists, and analyse it.
          </Empty>
        )}
        {nodesOf(net).length === 0 && (
          <Empty title="An empty net">
            Click here to add a place, and draw arcs from it. Or type the net as text, or drop a PNML file.
          </Empty>
        )}
        {tool === "arc" && <ArcStyles />}
        {isBehind && <span className="badge caution graph-badge">Last good net: the text has an error</span>}
        {layout && (
          <p className="floating progress net-waiting" role="status">
            <LoaderCircle className="spin" /> Laying out {nodesOf(net).length} nodes
            <Button onClick={() => layout.abort()}>Stop</Button>
          </p>
        )}
      </div>
      <div className="net-foot">
        <Hint />
        <NetLegend />
      </div>
    </section>
  );
}
