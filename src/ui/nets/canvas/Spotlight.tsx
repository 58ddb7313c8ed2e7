import type { Core, EventObject } from "cytoscape";
import { atom } from "jotai/vanilla";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { elementKey, type Net } from "../../../nets/net";
import { useValue } from "../../kit/app";
import type { Scene } from "../drawing/figures";
import { exitPoint, fromCorner } from "../drawing/geometry";
import { type Spotlight, spotlightOn } from "../drawing/spotlight";
import type { Tokens } from "../drawing/tokens";
import { previewAtom, selectionAtom, toolAtom } from "../state/editor";
import { Texts, TokenMarks } from "./Marks";

/** A pointer that is only passing must not make the net flicker. */
const DWELL_MS = 140;
const MOST_ENLARGED = 2;

function useHovered(view: Core | undefined): string | undefined {
  const [hovered, setHovered] = useState<string>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const dwell = (id?: string): void => {
      clearTimeout(timer);
      timer = setTimeout(setHovered, DWELL_MS, id);
    };
    const listeners = new AbortController();
    const onHover = ({ type, target }: EventObject): void =>
      dwell(type === "mouseover" ? target.id() : undefined);
    view?.on("mouseover mouseout", "node", onHover);
    view?.container()?.addEventListener("pointerleave", () => dwell(), { signal: listeners.signal });
    return () => {
      clearTimeout(timer);
      listeners.abort();
      view?.off("mouseover mouseout", "node", onHover);
    };
  }, [view]);
  return hovered;
}

/** The selection, unless the net is being edited, which a spotlight would only hinder. */
const restingSelectionAtom = atom((get) =>
  !get(previewAtom) && ["fire", "select"].includes(get(toolAtom)) ? get(selectionAtom) : undefined,
);

/** In a terse scene, on the node under the pointer, or else on the one that is selected. */
export function useSpotlight(view: Core | undefined, net: Net, scene: Scene): Spotlight | undefined {
  const hovered = useHovered(view);
  const id = useValue(restingSelectionAtom, (selection) => {
    if (!scene.isTerse || !selection) return undefined;
    if (hovered && scene.figures.has(hovered)) return hovered;
    const [only, another] = selection;
    return only && !another
      ? elementKey(only.kind === "arc" ? { kind: "transition", name: only.transition } : only)
      : undefined;
  });
  return useMemo(() => {
    if (!view || !id) return undefined;
    const { x1, y1, w, h } = view.extent();
    const scale = Math.max(1, Math.min(MOST_ENLARGED, 1 / view.zoom()));
    return spotlightOn(net, scene, id, { x: x1 + w / 2, y: y1 + h / 2, width: w, height: h }, scale);
  }, [view, net, scene, id]);
}

/** What is lit is drawn again over the dimmed rest. */
export function SpotlightMarks({ spotlight, tokens }: { spotlight: Spotlight; tokens: Tokens }): ReactNode {
  const { names, tags, scale } = spotlight;
  return (
    <>
      <Texts texts={names} />
      <TokenMarks tokens={tokens} />
      {tags.map(({ of, x, y, width, height, texts }) => {
        const end = exitPoint(of, of, { x, y });
        return (
          <g key={of.id} className="net-tag">
            <line x1={x} y1={y} x2={end.x} y2={end.y} />
            <rect {...fromCorner({ x, y, width, height })} rx={5} />
            <g transform={`translate(${x} ${y}) scale(${scale})`}>
              <Texts texts={texts} />
            </g>
          </g>
        );
      })}
    </>
  );
}
