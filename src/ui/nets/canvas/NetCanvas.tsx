import type { Core } from "cytoscape";
import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import { arcElement, describeProblem, elementKey } from "../../../nets/net";
import { useApp, useValue } from "../../kit/app";
import { bringIntoView } from "../../kit/canvas/viewport";
import type { Scene } from "../drawing/figures";
import { exitPoint, isInside } from "../drawing/geometry";
import { placeId, sceneOf, terseSceneOf, transitionId } from "../drawing/net-scene";
import { shownTokens } from "../play/shown-tokens";
import { useProblems } from "../slots";
import { netKeyAtom } from "../state/documents";
import { drawnAtom, layoutAtom } from "../state/drawn";
import { fitRequestsAtom, looseArcAtom, previewAtom, selectionAtom, toolAtom } from "../state/editor";
import { excerptAtom } from "../state/excerpt";
import { playbackAtom } from "../state/playback";
import { flightAtom } from "../state/playing";
import { Diagram, wasJustPressed } from "./Diagram";
import { watchGestures } from "./gestures";
import { Handles } from "./Handles";
import { Badges, Flight, TokenMarks } from "./Marks";
import { Prompt, reasonsAtom } from "./Prompt";
import { SpotlightMarks, useSpotlight } from "./Spotlight";
import { classesOf } from "./sync";

const SMALLEST_READABLE = 0.35;

function LooseArc({ scene }: { scene: Scene }): ReactNode {
  const loose = useValue(looseArcAtom);
  const from = loose && scene.figures.get(elementKey(loose.from));
  if (!loose || !from || isInside(from, loose.to)) return null;
  const start = exitPoint(from, from, loose.to);
  return <line className="net-loose" x1={start.x} y1={start.y} x2={loose.to.x} y2={loose.to.y} />;
}

export function NetCanvas(): ReactNode {
  const app = useApp();
  const [view, setView] = useState<Core>();
  const key = useValue(netKeyAtom);
  const problems = useProblems();
  const drawn = useValue(drawnAtom);
  const isLayingOut = useValue(layoutAtom) !== undefined;
  const { moment, firings, timeline } = useValue(playbackAtom);
  const flight = useValue(flightAtom);
  const tool = useValue(toolAtom);
  const selection = useValue(selectionAtom);
  const preview = useValue(previewAtom);
  const reasons = useValue(reasonsAtom);
  const fitRequests = useValue(fitRequestsAtom);
  // Only this end, since the other changes with each move of the pointer.
  const source = useValue(looseArcAtom, (loose) => loose?.from);
  const excerpt = useValue(excerptAtom);
  const net = excerpt ?? preview ?? drawn;
  const scene = useMemo(() => (excerpt ? terseSceneOf(net) : sceneOf(net)), [net, excerpt]);
  const spotlight = useSpotlight(view, net, scene);
  const tokens = useMemo(() => shownTokens(net, scene, moment, flight?.firing), [net, scene, moment, flight]);
  // What waits for a token in flight lights up when it lands.
  const enabled = useMemo(
    () =>
      [...(moment?.enabled.keys() ?? [])]
        .filter((name) => flight?.from?.enabled.has(name) ?? true)
        .map(transitionId),
    [moment, flight],
  );
  const wrong = useMemo(
    () => [...problems, ...reasons].map(({ element }) => elementKey(element)),
    [problems, reasons],
  );
  const last = firings[timeline.step - 1];
  const classes = useMemo(() => {
    const transition = last?.step.transition ?? "";
    const unfit = [...scene.figures.values()].filter(
      ({ kind, id }) => kind === source?.kind && id !== elementKey(source),
    );
    const selected = (source ? [source] : selection).map(elementKey);
    const fired = last
      ? [transitionId(transition), ...last.moves.map((move) => elementKey(arcElement(transition, move)))]
      : [];
    const ids = scene.isTerse ? [...scene.figures.keys(), ...scene.arrows.keys()] : [];
    const rest = ids.filter((id) =>
      spotlight ? !spotlight.lit.has(id) : ![fired, wrong, selected].some((each) => each.includes(id)),
    );
    return classesOf({
      enabled,
      wrong,
      selected,
      fired,
      faded: unfit.map((figure) => figure.id),
      lit: [...(spotlight?.lit ?? [])],
      [spotlight ? "dimmed" : "faint"]: rest,
    });
  }, [scene, enabled, wrong, selection, source, last, spotlight]);

  const onReady = useCallback((created: Core) => {
    created.boxSelectionEnabled(true);
    watchGestures(app, created);
    setView(created);
  }, []);

  // With a mouse the wheel pans too, but a finger has no other way.
  useEffect(
    () => void view?.userPanningEnabled(tool !== "select" || matchMedia("(pointer: coarse)").matches),
    [view, tool],
  );

  useEffect(() => {
    const [first] = selection;
    if (!view || !first || wasJustPressed(view)) return;
    // It was pasted, or picked in a list or in the text, so the user may have no idea where it is.
    const element = view.getElementById(elementKey(first));
    if (view.zoom() >= SMALLEST_READABLE || selection.length > 1) bringIntoView(view, element);
    else view.zoom(0.9).center(element);
  }, [view, selection]);

  const [only] = selection.length === 1 ? selection : [];
  const litPlaces = net.places.filter(({ name }) => spotlight?.lit.has(placeId(name)));
  return (
    <>
      <Diagram
        label={`Net with ${counted(drawn.places.length, "place")} and ${counted(drawn.transitions.length, "transition")}. The text and the lists have the same content.`}
        scene={scene}
        classes={classes}
        fitKey={`${key} ${fitRequests} ${isLayingOut} ${excerpt?.transitions.map(({ name }) => name)}`}
        spotlight={
          spotlight && (
            <SpotlightMarks
              spotlight={spotlight}
              tokens={shownTokens({ ...net, places: litPlaces }, scene, moment, flight?.firing)}
            />
          )
        }
        above={
          <>
            {view && !excerpt && only?.kind === "arc" && <Handles view={view} net={net} element={only} />}
            {flight && <Flight key={timeline.step} scene={scene} {...flight} />}
          </>
        }
        titleOf={(id) =>
          problems
            .filter(({ element }) => elementKey(element) === id)
            .map(describeProblem)
            .join("\n")
        }
        onReady={onReady}
      >
        <TokenMarks tokens={tokens} />
        <Badges scene={scene} ids={enabled} kind="enabled" />
        <Badges scene={scene} ids={wrong} kind="wrong" />
        <LooseArc scene={scene} />
      </Diagram>
      {view && <Prompt view={view} scene={scene} />}
    </>
  );
}
