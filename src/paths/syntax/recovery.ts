import type { Node, Parser } from "web-tree-sitter";
import type { Parsed } from "./reparse";
import type { LogicalLine } from "./tokens";

// When tree-sitter recovers from an error, it may swallow the functions that follow or move them out of their class.
// So each line that it cannot read gives way to one with the same role, whose error stays between two brackets.

/** A text with more faulty lines than this is hardly Python, and is not worth repairing. */
const MAX_FAULTY_LINES = 50;

const OPENING =
  /^(?:(?:async +)?def +\w+|class +\w+|(?:async +)?(?:for|with)\b|(?:el)?if\b|while\b|except\b|@)/;
/** What a clause needs above it to be parsed alone. */
const LEAD_INS: [RegExp, string][] = [
  [/^(elif|else)\b/, "if 0: 0\n"],
  [/^(except|finally)\b/, "try: 0\n"],
  [/^case\b(?! *[:.=])/, "match 0:\n "],
];

function errorsIn(root: Node): Node[] {
  const errors: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError || node.isMissing) errors.push(node);
    else for (const child of node.children.toReversed()) if (child.hasError) pending.push(child);
  }
  return errors;
}

function isReadable(parser: Parser, code: string): boolean {
  const leadIn = LEAD_INS.find(([pattern]) => pattern.test(code))?.[1];
  const variants = [
    `${code}\n${code.startsWith("@") ? "def f(): 0\n" : ""}`,
    ...(leadIn ? [`${leadIn}${code}\n`] : []),
  ];
  return variants.some((text) => {
    const tree = parser.parse(text, null, { progressCallback: ({ hasError }) => hasError });
    const isClean = tree?.rootNode.hasError === false;
    tree?.delete();
    parser.reset();
    return isClean;
  });
}

/** A line of the same length and role, such as `if($_   ):`. It is longer where the code is too short to hold it. */
function placeholderFor(code: string): string {
  const hasBody = code.endsWith(":");
  const opening =
    code.match(OPENING)?.[0] ?? code.match(hasBody ? /^(match|case)\b/ : /^case\b(?! *[:.=])/)?.[0] ?? "";
  const head = `${opening.replace(/.*for$/, "while")}($_`;
  const tail = opening === "" || opening === "@" ? ")" : hasBody ? "):" : "):0";
  return head.padEnd(code.length - tail.length) + tail;
}

/** The masked text with its faulty lines replaced. None if the faults do not lie in whole lines. */
export function confineErrors(
  parser: Parser,
  masked: string,
  lines: LogicalLine[],
  { tree, text: parsed }: Parsed,
): string | undefined {
  if (!lines.every(({ isComplete }) => isComplete)) return undefined;
  const errors = errorsIn(tree.rootNode).map(({ startIndex, endIndex }) => ({
    from: startIndex,
    to: endIndex,
  }));
  // The parser may have given up part of the way.
  if (parsed !== masked) errors.push({ from: errors[0]?.from ?? 0, to: masked.length });
  const pieces: string[] = [];
  let copied = 0;
  for (const { tokens } of lines) {
    const [start, end] = [tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0];
    const code = masked.slice(start, end);
    if (!errors.some(({ from, to }) => from <= end && start <= to) || isReadable(parser, code)) continue;
    const placeholder = placeholderFor(code);
    if (placeholder.length > code.length || pieces.length === MAX_FAULTY_LINES) return undefined;
    pieces.push(masked.slice(copied, start) + placeholder);
    copied = end;
  }
  return pieces.length > 0 ? pieces.join("") + masked.slice(copied) : undefined;
}
