import { type ShownOutcome, shownOutcome, type TalliedTest } from "../../../paths/run/tally";
import { onLine } from "../../kit/editor/decorations";
import type { Decoration } from "../../kit/editor/monaco";

/** The cases of a parametrised test share a line, which shows the first of these that any has. */
const GLYPHS: [ShownOutcome, string][] = [
  ["failed", "missed"],
  ["error", "missed"],
  ["timeout", "missed"],
  ["possible bug", "possible-bug"],
  ["cannot run here", "cannot-run-here"],
  ["passed", "covered"],
];

/** Marks each test in its file as the results do, and the lines at which one failed. */
export function outcomeDecorations(tests: TalliedTest[], path: string): Decoration[] {
  const outcomes = new Map<number, Set<ShownOutcome>>();
  for (const each of tests)
    outcomes.set(each.test.line, (outcomes.get(each.test.line) ?? new Set()).add(shownOutcome(each)));
  const glyphs = [...outcomes].flatMap(([line, found]) => {
    const [, glyph] = GLYPHS.find(([shown]) => found.has(shown)) ?? [];
    return glyph ? onLine(line, { glyphMarginClassName: `gutter gutter-${glyph}` }) : [];
  });
  const failures = tests
    .flatMap(({ test }) => (test.isSandboxLimit ? [] : (test.places ?? [])))
    .filter(({ file }) => file === path)
    .map(({ line }) => onLine(line, { isWholeLine: true, className: "line-missed" }));
  return [...glyphs, ...failures];
}
