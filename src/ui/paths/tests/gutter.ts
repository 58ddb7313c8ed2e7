import { type Counted, type Standing, standingOf } from "../../../paths/run/tally";
import { onLine } from "../../kit/editor/decorations";
import type { Decoration } from "../../kit/editor/monaco";

/** The cases of a parametrised test share a line, which shows the first of these that any has. */
const GLYPHS: [Standing, string][] = [
  ["failed", "missed"],
  ["error", "missed"],
  ["timeout", "missed"],
  ["possible bug", "possible-bug"],
  ["cannot run here", "cannot-run-here"],
  ["passed", "covered"],
];

/** Marks each test in its file as the results do, and the lines at which one failed. */
export function outcomeDecorations(tests: Counted[], path: string): Decoration[] {
  const standings = new Map<number, Set<Standing>>();
  for (const each of tests)
    standings.set(each.test.line, (standings.get(each.test.line) ?? new Set()).add(standingOf(each)));
  const glyphs = [...standings].flatMap(([line, found]) => {
    const [, glyph] = GLYPHS.find(([standing]) => found.has(standing)) ?? [];
    return glyph ? onLine(line, { glyphMarginClassName: `gutter gutter-${glyph}` }) : [];
  });
  const failures = tests
    .flatMap(({ test }) => (test.isSandboxLimit ? [] : (test.places ?? [])))
    .filter(({ file }) => file === path)
    .map(({ line }) => onLine(line, { isWholeLine: true, className: "line-missed" }));
  return [...glyphs, ...failures];
}
