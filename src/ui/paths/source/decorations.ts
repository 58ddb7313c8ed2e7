import { escapeMarkdown } from "../../../base/text/escapes";
import type { Graph } from "../../../paths/graph/types";
import type { Run } from "../../../paths/run/run";
import type { SyntaxProblem } from "../../../paths/syntax/problems";
import type { Decoration } from "../../kit/editor/monaco";
import type { Highlight } from "../state/highlight";
import type { Spotlight } from "../state/spotlight";

const TESTS_IN_HOVER = 8;
const LINE_END = 100_000;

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
  return (
    reason.match(/(never|always) (true|false)|loop .*|pattern .*/)?.[0].replace(/ on line \d+/, "") ??
    "a branch was never taken"
  );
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
}: Pick<Highlight, "lines" | "departure">): Decoration[] {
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

/** The lines that a call has run so far, and the one at which it stands. */
export function spotlightDecorations(graph: Graph, { edges, line }: Spotlight): Decoration[] {
  const visited = [0, ...edges.map((id) => graph.edges[id]?.to ?? 0)].map(
    (id) => graph.nodes[id]?.statements ?? [],
  );
  const ahead = visited.pop() ?? [];
  const reached = ahead.findLastIndex(
    (each) => line === undefined || (each.line <= line && line <= each.endLine),
  );
  const lines = [...new Set([...visited.flat(), ...ahead.slice(0, reached + 1)])].flatMap((each) =>
    Array.from({ length: each.endLine - each.line + 1 }, (_, index) => each.line + index),
  );
  const lit = highlightDecorations({ lines: [...new Set(lines)] });
  return line === undefined ? lit : [...lit, currentLineDecoration(line)];
}

export function unreachableDecorations({ nodes }: Graph): Decoration[] {
  const statements = nodes.filter(({ unreachable }) => unreachable).flatMap((node) => node.statements);
  return statements.map(({ line, endLine }) => ({
    range: rangeOf(line, 1, endLine, LINE_END),
    options: {
      inlineClassName: "code-unreachable",
      hoverMessage: { value: "**Unreachable:** no path leads here." },
    },
  }));
}

export function problemDecoration({ line, message }: SyntaxProblem): Decoration {
  return onLine(line, {
    isWholeLine: true,
    className: "line-missed",
    glyphMarginClassName: "gutter gutter-problem",
    hoverMessage: { value: escapeMarkdown(message) },
  });
}
