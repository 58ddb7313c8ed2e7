import type { Core } from "cytoscape";

type Draw = (context: CanvasRenderingContext2D, elements: unknown[], ...more: unknown[]) => void;

/** Drawing this many takes a few milliseconds. */
const MAX_ELEMENTS = 200;

/**
 * Cytoscape draws from scaled bitmaps of each shape and label, which pays off only in a large graph. A small one is
 * sharper without them, and megabytes lighter. It has no public way to ask for this.
 */
export function drawSmallGraphsDirectly(view: Core): void {
  const renderer: Record<"drawElements" | "drawLayeredElements", Draw> = Object(view).renderer();
  const { drawElements, drawLayeredElements } = renderer;
  renderer.drawLayeredElements = (context, elements, ...more) => {
    // Otherwise letters snap to whole pixels, and are spaced unevenly at most zooms.
    context.textRendering = "geometricPrecision";
    const draw = elements.length > MAX_ELEMENTS ? drawLayeredElements : drawElements;
    draw.call(renderer, context, elements, ...more);
  };
}
