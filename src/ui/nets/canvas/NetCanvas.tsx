import type { Core } from "cytoscape";
import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import { arcElement, describeProblem, elementKey } from "../../../nets/net";
import { type App, useApp, useValue } from "../../kit/app";
import { shallowAtom } from "../../kit/atoms";
import { bringIntoView } from "../../kit/canvas/viewport";
import { exitPoint, isInside } from "../drawing/geometry";
import { placeId, sceneOf, terseSceneOf, transitionId } from "../drawing/net-scene";
import type { Scene } from "../drawing/scene";
import { shownTokens } from "../play/shown-tokens";
import { drawnAtom } from "../state/drawn";
import { editorAtom } from "../state/editor";
import { excerptAtom } from "../state/excerpt";
import { netAtom } from "../state/open-net";
import { playbackAtom, reasonsAgainst } from "../state/playback";
import { playerAtom } from "../state/playing";
import { Badges } from "./Badges";
import { Diagram } from "./Diagram";
import { Flight } from "./Flight";
import { watchGestures } from "./gestures";
import { Handles } from "./Handles";
import { isInHand } from "./hand";
import { TokenMarks } from "./Marks";
import { Prompt } from "./Prompt";
import { SpotlightMarks, useSpotlight } from "./Spotlight";
import { looksOf } from "./sync";

const SMALLEST_READABLE = 0.35;

function LooseArc({ scene }: { scene: Scene }): ReactNode {
  const loose = useValue(editorAtom, (editor) => editor.loose);
  const from = loose && scene.figures.get(elementKey(loose.from));
  if (!loose || !from || isInside(from, loose.to)) return null;
  const start = exitPoint(from, from, loose.to);
  return <line className="net-loose" x1={start.x} y1={start.y} x2={loose.to.x} y2={loose.to.y} />;
}

function showMistakesOnHover(app: App, view: Core): void {
  view.on("mouseover mouseout", "node, edge", ({ type, target }) => {
    const { problems } = app.get(netAtom);
    const here =
      type === "mouseover" ? problems.filter(({ element }) => elementKey(element) === target.id()) : [];
    view.container()?.setAttribute("title", here.map(describeProblem).join("\n"));
  });
}

/** Without the loose end of an arc, which changes with each move of the pointer. */
const steadyEditorAtom = shallowAtom((get) => {
  const { loose, ...editor } = get(editorAtom);
  return { ...editor, source: loose?.from };
});

export function NetCanvas(): ReactNode {
  const app = useApp();
  const [view, setView] = useState<Core>();
  const { id, problems } = useValue(netAtom);
  const { net: drawn, layout } = useValue(drawnAtom);
  const { moment, firings, timeline } = useValue(playbackAtom);
  const flight = useValue(playerAtom, (player) => player.flight);
  const { tool, selection, preview, prompt, fits, source } = useValue(steadyEditorAtom);
  const excerpt = useValue(excerptAtom, (state) => state.net);
  const net = excerpt ?? preview ?? drawn;
  const scene = useMemo(() => (excerpt ? terseSceneOf(net) : sceneOf(net)), [net, excerpt]);
  const spotlight = useSpotlight(view, net, scene);
  const tokens = useMemo(() => shownTokens(net, scene, moment, flight?.firing), [net, scene, moment, flight]);
  const reasons = useMemo(
    () => (moment && prompt?.kind === "reasons" ? reasonsAgainst(moment, prompt.node.name) : []),
    [moment, prompt],
  );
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
  const looks = useMemo(() => {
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
    return looksOf({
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
    showMistakesOnHover(app, created);
    setView(created);
  }, []);

  // With a mouse the wheel pans too, but a finger has no other way.
  useEffect(
    () => void view?.userPanningEnabled(tool !== "select" || matchMedia("(pointer: coarse)").matches),
    [view, tool],
  );

  useEffect(() => {
    const [first] = selection;
    if (!view || !first || isInHand(view)) return;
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
        looks={looks}
        fitKey={`${id} ${fits} ${layout === undefined} ${excerpt?.transitions.map(({ name }) => name)}`}
        spotlight={
          spotlight && (
            <SpotlightMarks
              spotlight={spotlight}
              scene={scene}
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
        onReady={onReady}
      >
        <TokenMarks tokens={tokens} />
        <Badges scene={scene} ids={enabled} kind="enabled" />
        <Badges scene={scene} ids={wrong} kind="wrong" />
        <LooseArc scene={scene} />
      </Diagram>
      {view && <Prompt view={view} scene={scene} reasons={reasons} />}
    </>
  );
}
