import { fencedLines } from "../../base/text/fences";
import { withPlainLineEnds, withPlainSpaces } from "../../base/text/spaces";
import { isLiteral, STRING_OR_COMMENT, scanLines, startsStatement } from "./lines";
import { dedent, withFirstMargin } from "./margin";
import { CODE_LINE, withoutPrompts } from "./prompts";

const PYTHON = { content: CODE_LINE, language: /^(i?py(thon)?3?|pycon|pytest)$/i };

/** The braces of an f-string may hold its own quotes. */
const FORMATTED = [`"`, `'`].map(
  (quote) =>
    String.raw`\b[rR]?[fFtT][rR]?${quote}(?!${quote})(?:[^${quote}\\\n{]|\\.|\{\{|\{[^{}\n]*\})*${quote}`,
);
const LITERAL = new RegExp([...FORMATTED, STRING_OR_COMMENT.source].join("|"));

function withoutMarkdown(text: string): string {
  if (!/```|~~~/.test(text)) return text;
  const lines = scanLines(text);
  const literal = lines.map(isLiteral);
  const kept = fencedLines(text.split("\n"), PYTHON, (index) => literal[index] ?? false);
  if (!kept.includes(undefined)) return text;
  return `${kept
    .filter((line) => line !== undefined)
    .join("\n")
    .trimEnd()}\n`;
}

const LANGUAGE_LABEL = /^(?:python3?|py)\s*$/i;
const BUTTON_LABELS = /^(?:python|Python)? ?(?:(?:Copy(?: code)?|Edit|Run|Download) ?)+\s*$/;

/**
 * A chat shows the language and its buttons above each block, and they are copied with it. Python would take
 * them for names. After the first code they may be names, so only the language and a button together go there.
 */
function withoutChatLabels(text: string): string {
  if (!/^(?:py|Py|Copy|Edit|Run|Download)\w*(?: \w+)* *$/m.test(text)) return text;
  const kept: string[] = [];
  let hasBegun = false;
  let labels: string[] = [];
  const flushLabels = (): void => {
    const hasBoth = /^\s*py/i.test(labels[0] ?? "") && labels.some((line) => BUTTON_LABELS.test(line));
    if (hasBegun && !hasBoth) for (const line of labels) kept.push(line);
    labels = [];
  };
  for (const line of scanLines(text)) {
    const isLabel = LANGUAGE_LABEL.test(line.text) || BUTTON_LABELS.test(line.text);
    if (line.within === "nothing" && (isLabel || (labels.length > 0 && !line.text.trim()))) {
      labels.push(line.text);
      continue;
    }
    flushLabels();
    kept.push(line.text);
    hasBegun ||= startsStatement(line);
  }
  // Words with no code after them are no labels, so they stay.
  return [...kept, ...labels].join("\n");
}

/** Python takes a form feed before a statement, but coverage.py reads it as a space of indentation. */
function withoutFormFeeds(text: string): string {
  if (!text.includes("\f")) return text;
  return scanLines(text)
    .map((line) => (startsStatement(line) ? line.text.replace(/^[ \t\f]*\f/, "") : line.text))
    .join("\n");
}

/** In order. None changes Python that can run. */
const REPAIRS: [what: string, mend: (text: string) => string][] = [
  ["non-breaking or invisible characters", (text) => withPlainSpaces(text, LITERAL)],
  ["a Markdown fence", withoutMarkdown],
  ["the labels of a chat's code block", withoutChatLabels],
  ["the interpreter's prompts", withoutPrompts],
  ["indentation from the first line on", (text) => dedent(withFirstMargin(text))],
];

/** Python as people save or paste it, made into what the interpreter would read. `mended` names what it had. */
export function tidy(given: string): { text: string; mended: string[] } {
  let text = withPlainLineEnds(given);
  const mended: string[] = [];
  for (const [what, mend] of REPAIRS) {
    const better = mend(text);
    if (better !== text) mended.push(what);
    text = better;
  }
  return { text: withoutFormFeeds(text), mended };
}

export function tidySource(text: string): string {
  return tidy(text).text;
}
