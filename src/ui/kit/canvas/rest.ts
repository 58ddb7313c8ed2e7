import type { Core } from "cytoscape";

/** The private parts of Cytoscape's renderer that drive its loop and hold its layers. */
interface Renderer {
  data: { canvases: HTMLCanvasElement[] };
  NODE: number;
  /** `capture` holds while a pointer is down. */
  hoverData: { capture?: boolean };
  touchData: { capture?: boolean };
  destroyed: boolean;
  renderLoopStarted: boolean;
  requestedFrame: boolean;
  startRenderLoop(): void;
  redraw(options?: object): void;
  beforeRender(callback: (willDraw: boolean, now: number) => void, priority: number): void;
}

/** After a draw, Cytoscape sharpens its textures in the frames that follow. */
const SETTLE_MS = 1000;

/** The layers above the graph's are blank unless a pointer is down. */
function releaseOverlays({ data, NODE }: Renderer): void {
  for (const canvas of data.canvases.slice(0, NODE)) {
    // A canvas that is sized anew takes no memory until it is drawn on.
    const { width } = canvas;
    canvas.width = 0;
    canvas.width = width;
  }
}

/**
 * Cytoscape asks for every frame even when nothing changes, which costs a tenth of a core. This ends its loop
 * when the picture has settled, and starts it again at the next change. It has no public way to do either.
 */
export function restWhenStill(view: Core): void {
  const renderer: Renderer = Object(view).renderer();
  const redraw = renderer.redraw.bind(renderer);
  let lastDrawn = performance.now();
  renderer.redraw = (options) => {
    redraw(options);
    renderer.startRenderLoop();
  };
  const revive = (): void => {
    Object.assign(renderer, { destroyed: view.destroyed(), renderLoopStarted: false });
    if (renderer.requestedFrame) renderer.startRenderLoop();
    else if (!renderer.hoverData.capture && !renderer.touchData.capture) releaseOverlays(renderer);
  };
  renderer.beforeRender((willDraw, now) => {
    if (willDraw) lastDrawn = now;
    if (now - lastDrawn < SETTLE_MS) return;
    // The loop ends when it finds the renderer destroyed, so that is feigned just around its next turn.
    requestAnimationFrame(() => Object.assign(renderer, { destroyed: true }));
    queueMicrotask(() => requestAnimationFrame(revive));
  }, 0);
}
