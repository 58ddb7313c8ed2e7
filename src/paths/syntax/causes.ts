import { STRING_OR_COMMENT } from "../../project/tidy/lines";
import type { SyntaxProblem } from "./problems";

const PYTHON_2 = "This looks like Python 2, and Pathwise runs Python 3.";

/** Each is tried on the faulty line, without its strings and comments. */
const ON_THE_LINE: [RegExp, string][] = [
  [
    /^[A-Z][a-z]*(['’][a-z]+|!)? (?!(if|in|is not|and|or|not)\b)[a-z]+( [a-z]+|[.:]?$)/,
    "That looks like prose, and not Python. Delete it, or start it with #.",
  ],
  [/[‘’‚“”„«»´′″]/, "Replace curly quotes with straight ones."],
  [/[\u2010-\u2015\u2212]/, "That is a dash, as word processors write it. Replace it with a minus sign, -."],
  [/[≤≥≠×÷→←…]/, "Spell the symbol as Python does: <=, >=, !=, *, /, -> or three dots."],
  [/[\uff01-\uff5e]/, "That is a full-width sign. Replace it with the ASCII one."],
  [/[^\P{Zs} ]|\p{Cf}/u, "That is a non-breaking or invisible space. Replace it with an ordinary one."],
  [/^(<{7} |={7}$|>{7} )/, "That is the mark of a merge conflict. Keep one side, and delete the marks."],
  [/^\s*>>>/, "That is the interpreter's prompt. Delete it, and the answers below it."],
  [/^\s*(```|~~~)|```\s*$/, "That is a Markdown fence. Delete it."],
  [
    /&(lt|gt|amp|quot|nbsp);/,
    "The text is escaped as HTML. Copy it from the page as shown, not from its source.",
  ],
  [/^\s*[%!]+[a-z]/, "That is a notebook's command, and not Python. Delete the line."],
  [/\b(print|exec) +[\w"]|\braise [\w.]+ *,|<>|`[^`]+`|(?<![\w.])(0\d+|\d+L)\b|\bur"/, PYTHON_2],
];

/** Each is tried on the start of the file. */
const IN_THE_FILE: [RegExp, string][] = [
  [
    /^ *\d+[.:|)]?\s+(def|class|import|from) .*\n *\d+\b/m,
    "The lines are numbered. Copy the code without the numbers.",
  ],
  [
    /^(@@ -\d|[+-] ?(def|class) )/m,
    "This is a diff. Copy the code without the + and - at the start of its lines.",
  ],
  [/^> (def|class) /m, "The code is quoted, as in a mail. Copy it without the > at the start of its lines."],
  [/^\{\\rtf/, "The file is rich text. Save it as plain text."],
];

/** What a person would change, where Python's own message does not say. */
export function likelyCause(text: string, { line, message }: SyntaxProblem): string | undefined {
  if (/inconsistent use of tabs/.test(message)) return "Indent with tabs or with spaces, and not with both.";
  if (/Missing parentheses in call/.test(message)) return PYTHON_2;
  if (/'return' outside function/.test(message)) return "Indent it under a def, or copy the def too.";
  const code = (text.split("\n", line)[line - 1] ?? "")
    .slice(0, 1000)
    .replace(STRING_OR_COMMENT, (token) => (token.startsWith("#") ? "" : '""'));
  const start = text.slice(0, 2000);
  const found =
    IN_THE_FILE.find(([pattern]) => pattern.test(start)) ??
    ON_THE_LINE.find(([pattern]) => pattern.test(code));
  if (found) return found[1];
  const isMixed = /indent/.test(message) && /^\t+\S/m.test(text) && /^ +\S/m.test(text);
  return isMixed ? "Some lines are indented with tabs and some with spaces. Use one kind." : undefined;
}

/** With the file's `text`, it can also say what to change. */
export function describeProblem(path: string, problem: SyntaxProblem, text = ""): string {
  const { line, message } = problem;
  if (problem.isExcess) return `Cannot read ${path}, line ${line}: ${message}.`;
  const cause = likelyCause(text, problem);
  return `Syntax error in ${path}, line ${line}: ${cause ? `${message.replace(/(?<![.?])$/, ".")} ${cause}` : message}`;
}
