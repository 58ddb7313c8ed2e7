import { type Atom, atom } from "jotai/vanilla";
import { shallowAtom } from "../../kit/atoms";
import {
  coverageDecorations,
  highlightDecorations,
  LINE_END,
  problemDecoration,
  rangeOf,
} from "../../kit/editor/decorations";
import type { Inset } from "../../kit/editor/insets";
import type { Decoration } from "../../kit/editor/monaco";
import { focusAtom, freshResultsAtom, highlightAtom } from "../state/focus";
import { syntaxProblemAtom } from "../state/syntax-check";

/** What one feature draws on the source. */
export interface Overlay {
  decorations: Decoration[];
  insets?: Inset[];
}

export function joinOverlays(overlays: Atom<Overlay>[]): Atom<Overlay> {
  // Insets move the text when they are redrawn, so their list stays the same while they do.
  const insetsAtom = shallowAtom((get) => overlays.flatMap((each) => get(each).insets ?? []));
  return atom((get) => ({
    decorations: overlays.flatMap((each) => get(each).decorations),
    insets: get(insetsAtom),
  }));
}

export const coverageOverlayAtom = atom((get): Overlay => {
  const results = get(freshResultsAtom);
  return { decorations: results ? coverageDecorations(results.run) : [] };
});

export const selectionOverlayAtom = atom(
  (get): Overlay => ({ decorations: highlightDecorations(get(highlightAtom)) }),
);

export const unreachableOverlayAtom = atom((get): Overlay => {
  const { analysis, isBehind } = get(focusAtom);
  const nodes = analysis && !isBehind ? analysis.graph.nodes.filter(({ unreachable }) => unreachable) : [];
  const options = {
    inlineClassName: "code-unreachable",
    hoverMessage: { value: "**Unreachable:** no path leads here." },
  };
  const ranges = nodes.flatMap(({ statements }) =>
    statements.map(({ line, endLine }) => rangeOf(line, 1, endLine, LINE_END)),
  );
  return { decorations: ranges.map((range) => ({ range, options })) };
});

export const problemOverlayAtom = atom((get): Overlay => {
  const problem = get(syntaxProblemAtom);
  return { decorations: problem ? [problemDecoration(problem)] : [] };
});
