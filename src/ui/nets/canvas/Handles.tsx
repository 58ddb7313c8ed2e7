import type { Core } from "cytoscape";
import type { PointerEvent, ReactNode } from "react";
import type { Net, Point } from "../../../nets/net";
import { useApp } from "../../kit/app";
import { moveBend } from "../editing/arcs";
import { type ArcElement, arcAt } from "../editing/elements";
import { previewAtom } from "../state/editor";
import { edit } from "../state/edits";

function pointOf(view: Core, { clientX, clientY }: PointerEvent): Point {
  const { left = 0, top = 0 } = view.container()?.getBoundingClientRect() ?? {};
  const [pan, zoom] = [view.pan(), view.zoom()];
  return { x: (clientX - left - pan.x) / zoom, y: (clientY - top - pan.y) / zoom };
}

/** The bends of the selected arc: drag one to move it, and double-click to remove it. */
export function Handles({ view, net, element }: { view: Core; net: Net; element: ArcElement }): ReactNode {
  const app = useApp();
  const drop = (): void => {
    const preview = app.get(previewAtom);
    if (preview) edit(app, () => preview);
  };
  return arcAt(net, element)?.bends?.map(({ x, y }, index) => (
    // biome-ignore lint/a11y/noStaticElementInteractions: by keyboard, bends are edited in the text
    <circle
      // biome-ignore lint/suspicious/noArrayIndexKey: a bend is known by its place in the row
      key={index}
      className="net-handle"
      cx={x}
      cy={y}
      r={6}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) &&
        app.set(previewAtom, moveBend(net, element, index, pointOf(view, event)))
      }
      onPointerUp={drop}
      onDoubleClick={() => edit(app, (net) => moveBend(net, element, index, undefined))}
    />
  ));
}
