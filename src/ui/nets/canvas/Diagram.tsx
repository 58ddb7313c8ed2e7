import { mountView } from "../../kit/canvas/mount";
import { OutOfView } from "../../kit/canvas/OutOfView";
import { ZoomButtons } from "../../kit/canvas/ZoomButtons";
import { useListener } from "../../kit/use-listener";
import "../../kit/canvas/canvas.css";
import type { Core } from "cytoscape";
import {
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { useValue } from "../../kit/app";
import { zoomBy } from "../../kit/canvas/viewport";
import { isDarkAtom } from "../../kit/theme";
import { restrictionsAtom } from "../../workspace/restrictions";
import type { Scene } from "../drawing/figures";
import { Texts } from "./Marks";
import { diagramStyle } from "./style";
import { frame, type StateClasses, shows, sync } from "./sync";

/** Below this, text is only a smudge that is slow to draw. */
const SMALLEST_LABELLED = 0.28;
/** In a crowded scene, inscriptions that are too small to read would only hide the names. */
const SMALLEST_INSCRIBED = 0.7;
const CROWD = 80;

/** Whether the user's last act was to point into this picture, which then must not slip from under them. */
export function wasJustPressed(view: Core): boolean {
  return view.container()?.hasAttribute("data-pressed") === true;
}

interface DiagramProps {
  label: string;
  scene: Scene;
  classes: StateClasses;
  /** When it changes, the whole scene is brought into view. */
  fitKey: unknown;
  /** The tooltip of the node or the edge with that id. */
  titleOf: (id: string) => string | undefined;
  onReady: (view: Core) => void;
  /** More SVG, in the scene's coordinates. */
  children?: ReactNode;
  /** SVG that stands out, while the texts and the children are dimmed. */
  spotlight?: ReactNode;
  /** SVG that is never dimmed. */
  above?: ReactNode;
}

/** A scene on Cytoscape. A node there has one label, so text is SVG in a layer that pans and zooms along. */
export function Diagram(props: DiagramProps): ReactNode {
  const { label, scene, classes, fitKey, onReady, children, spotlight, above } = props;
  const [container, layer] = [useRef<HTMLDivElement>(null), useRef<SVGGElement>(null)];
  const [view, setView] = useState<Core>();
  const dark = useValue(isDarkAtom);
  const largest = useValue(restrictionsAtom, ({ presenting }) => (presenting ? 2 : 1.25));
  /** Once the user has moved the view, neither an edit nor a resize may move it again. */
  const wasMoved = useRef(false);
  /** Once they have clicked in it, an edit moves it only to keep all in sight. */
  const wasClicked = useRef(false);
  const refit = useEffectEvent((view: Core) => wasMoved.current || frame(view, scene.bounds, largest));
  const titleOf = useEffectEvent(props.titleOf);
  const notePress = useCallback(
    (_: unknown, { type, target }: Event) => {
      const isWithin = type === "pointerdown" && container.current?.parentElement?.contains(target as Node);
      container.current?.toggleAttribute("data-pressed", isWithin === true);
    },
    [container],
  );
  useListener("pointerdown", notePress, true);
  useListener("keydown", notePress, true);

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    const created = mountView(element, {
      minZoom: 0.02,
      style: diagramStyle(),
      onSteer: () => (wasMoved.current = true),
      onResize: (view) => refit(view),
      keepsSwipe: (view) => view.$(":active").nonempty(),
    });
    created.on("tapstart", () => {
      wasClicked.current = true;
      element.focus({ preventScroll: true });
    });
    created.on("viewport", () => {
      const { x, y } = created.pan();
      layer.current?.setAttribute("transform", `translate(${x} ${y}) scale(${created.zoom()})`);
      layer.current?.classList.toggle("distant", created.zoom() < SMALLEST_LABELLED);
      layer.current?.classList.toggle("far", created.zoom() < SMALLEST_INSCRIBED);
    });
    created.on("mouseover mouseout", "node, edge", ({ type, target }) => {
      element.title = (type === "mouseover" && titleOf(target.id())) || "";
    });
    setView(created);
    onReady(created);
    return () => created.destroy();
  }, [onReady, container, layer]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the style reads the theme's tokens from the page
  useEffect(() => void view?.style(diagramStyle()), [view, dark]);

  useLayoutEffect(() => view && sync(view, scene, classes), [view, scene, classes]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: another key is another picture
  useLayoutEffect(() => {
    wasMoved.current = wasClicked.current = false;
  }, [fitKey]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new scene or key is the reason to fit
  useLayoutEffect(() => {
    if (view && (!wasClicked.current || !(wasJustPressed(view) || shows(view, scene.bounds)))) refit(view);
  }, [view, scene, fitKey]);

  const zoom = (factor: number): void => {
    wasMoved.current = true;
    if (view) zoomBy(view, factor);
  };
  const showAll = (): void => {
    wasMoved.current = false;
    if (view) frame(view, scene.bounds, largest);
  };
  return (
    <div className="graph-area">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that act on the picture */}
      <div ref={container} className="graph-canvas" role="application" aria-label={label} tabIndex={0} />
      <svg
        className="net-layer"
        data-crowded={!scene.isTerse && scene.texts.length > CROWD}
        aria-hidden="true"
      >
        <g ref={layer}>
          <g className={spotlight ? "net-dimmed" : undefined}>
            <Texts texts={scene.texts} />
            {children}
          </g>
          {spotlight}
          {above}
        </g>
      </svg>
      {view && <OutOfView view={view} onSteer={() => (wasMoved.current = true)} />}
      <ZoomButtons fitLabel="Show all of it" onZoom={zoom} onFit={showAll} />
    </div>
  );
}
