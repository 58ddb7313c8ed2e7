import { escapeMarkdown } from "../../../base/text/escapes";
import type { Run } from "../../../paths/run/run";
import type { SyntaxProblem } from "../../../paths/syntax/problems";
import type { Decoration } from "./monaco";

const TESTS_IN_HOVER = 8;
export const LINE_END = 100_000;

/** Monaco's `InjectedTextCursorStops.None`. Decorations are plain data, since they are made before it has loaded. */
const NO_CURSOR_STOPS = 3;

export function rangeOf(
  startLineNumber: number,
  startColumn: number,
  endLineNumber: number,
  endColumn: number,
): Decoration["range"] {
  return { startLineNumber, startColumn, endLineNumber, endColumn };
}

export function onLine(line: number, options: Decoration["options"]): Decoration {
  return { range: rangeOf(line, 1, line, LINE_END), options };
}

/** coverage.py words a missed branch as "line 3 didn't jump to line 5 because ...". */
function shortReason(reason: string): string {
  // "Never true" would read as if it could not be.
  if (/never true|always false/.test(reason)) return "not yet seen true";
  if (/always true|never false/.test(reason)) return "not yet seen false";
  return reason.match(/loop .*|pattern .*/)?.[0].replace(/ on line \d+/, "") ?? "a branch was never taken";
}

/** A glyph would be drawn again on each row of a wrapped line, so it gets a range of its own. */
export function withOneGlyph({ range, options }: Decoration): Decoration[] {
  const { glyphMarginClassName, glyphMarginHoverMessage, ...rest } = options;
  if (!glyphMarginClassName) return [{ range, options }];
  return [
    { range, options: rest },
    {
      range: { ...range, endLineNumber: range.startLineNumber, endColumn: range.startColumn },
      options: { glyphMarginClassName, glyphMarginHoverMessage },
    },
  ];
}

interface Measured {
  coverage: Pick<Run["coverage"], "covered" | "missed" | "missedBranches"> & { linesByTest?: number[][] };
  /** Without them, a hover cannot say what ran a line. */
  tests?: Run["tests"];
}

export function coverageDecorations({ coverage, tests }: Measured): Decoration[] {
  const ranBy = new Map<number, string[]>();
  for (const [index, lines] of coverage.linesByTest?.entries() ?? []) {
    for (const line of lines) ranBy.set(line, [...(ranBy.get(line) ?? []), tests?.[index]?.name ?? ""]);
  }
  const covered = coverage.covered.map((line) => {
    const reasons = coverage.missedBranches.filter((each) => each.line === line).map(({ reason }) => reason);
    const names = ranBy.get(line) ?? [];
    const more = names.length > TESTS_IN_HOVER ? `\n- and ${names.length - TESTS_IN_HOVER} more` : "";
    const who =
      names.length > 0
        ? `Run by:\n${names
            .slice(0, TESTS_IN_HOVER)
            .map((name) => `- ${escapeMarkdown(name)}`)
            .join("\n")}${more}`
        : tests
          ? "Run when the file was imported."
          : "This line ran.";
    const hover = [
      ...reasons.map((reason) => ({ value: `**Partly covered:** ${escapeMarkdown(reason)}.` })),
      { value: who },
    ];
    const state = reasons.length > 0 ? "partial" : "covered";
    return onLine(line, {
      isWholeLine: true,
      className: `line-${state}`,
      glyphMarginClassName: `gutter gutter-${state}`,
      glyphMarginHoverMessage: hover,
      hoverMessage: hover,
      after: reasons[0]
        ? {
            content: `  ${shortReason(reasons[0])}`,
            inlineClassName: "line-remark",
            cursorStops: NO_CURSOR_STOPS,
          }
        : undefined,
    });
  });
  const hover = { value: "**Missed:** no test ran this line." };
  const missed = coverage.missed.map((line) =>
    onLine(line, {
      isWholeLine: true,
      className: "line-missed",
      glyphMarginClassName: "gutter gutter-missed",
      glyphMarginHoverMessage: hover,
      hoverMessage: hover,
    }),
  );
  return [...covered, ...missed];
}

/** A plain class would outline each row of a wrapped line. */
function outlined(blockClassName: string): Decoration["options"] {
  return { isWholeLine: true, blockClassName, blockDoesNotCollapse: true };
}

export function highlightDecorations({
  lines,
  departure,
}: {
  lines: number[];
  departure?: { line: number };
}): Decoration[] {
  const lit = lines.map((line) =>
    onLine(line, {
      isWholeLine: true,
      className: "line-lit",
      linesDecorationsClassName: "bar-lit",
      zIndex: 1,
    }),
  );
  return departure ? [...lit, onLine(departure.line, outlined("line-departure"))] : lit;
}

export function currentLineDecoration(line: number): Decoration {
  return onLine(line, {
    ...outlined("line-current"),
    className: "line-lit",
    glyphMarginClassName: "gutter gutter-current",
  });
}

export function problemDecoration({ line, message }: SyntaxProblem): Decoration {
  return onLine(line, {
    isWholeLine: true,
    className: "line-missed",
    glyphMarginClassName: "gutter gutter-problem",
    hoverMessage: { value: escapeMarkdown(message) },
  });
}
