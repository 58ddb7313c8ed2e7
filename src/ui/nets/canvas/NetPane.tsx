import { CircleAlert, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { describeProblem } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { isCrowded } from "../drawing/net-scene";
import type { ArcStyle } from "../editing/arcs";
import { nodesOf } from "../layout/positions";
import { drawnAtom, isDrawable } from "../state/drawn";
import { editorAtom } from "../state/editor";
import { netAtom } from "../state/open-net";
import { playbackAtom } from "../state/playback";
import { watchKeys } from "./keys";
import { NetCanvas } from "./NetCanvas";
import { Toolbar } from "./Toolbar";
import { TOOLS } from "./tools";

const ARC_STYLES: Record<ArcStyle, string> = {
  flow: "Ordinary",
  read: "Read",
  inhibitor: "Inhibitor",
  reset: "Reset",
};

/** The one thing that the user most needs to know about the canvas now. */
function Hint(): ReactNode {
  const tool = useValue(editorAtom, (editor) => editor.tool);
  const refusal = useValue(editorAtom, (editor) => editor.refusal);
  const { parsed, problems } = useValue(netAtom);
  const fault = useValue(playbackAtom, ({ moment }) => moment?.fault);
  const [[unreadable], [problem]] = [parsed.problems, problems];
  const trouble =
    refusal ??
    (unreadable && `Line ${unreadable.line}: ${unreadable.message}`) ??
    (problem && describeProblem(problem)) ??
    fault;
  const isTerse = useValue(netAtom, ({ net }) => isCrowded(net)) && (tool === "fire" || tool === "select");
  const advice = `${TOOLS.find((each) => each.tool === tool)?.hint}${isTerse ? " Point at one, or select it, to read its inscriptions." : ""}`;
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
  const current = useValue(editorAtom, ({ arcStyle }) => arcStyle);
  return (
    <fieldset className="segments net-corner" aria-label="Kind of arc">
      {Object.entries(ARC_STYLES).map(([style, label]) => (
        <button
          key={style}
          type="button"
          aria-pressed={style === current}
          onClick={() => app.update(editorAtom, { arcStyle: style as ArcStyle })}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}

export function NetPane(): ReactNode {
  const app = useApp();
  const tool = useValue(editorAtom, (editor) => editor.tool);
  const isBehind = useValue(netAtom, (model) => model.isBehind);
  const { net, layout } = useValue(drawnAtom);
  useEffect(() => {
    const listeners = new AbortController();
    watchKeys(app, listeners.signal);
    return () => listeners.abort();
  }, []);
  return (
    <section className="pane net-pane" aria-label="Net">
      <Toolbar />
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
            <button type="button" className="button" onClick={() => layout.abort()}>
              Stop
            </button>
          </p>
        )}
      </div>
      <Hint />
    </section>
  );
}
