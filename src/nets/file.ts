import { type CheckedNet, checkNet, requireChecked } from "./check";
import { NetError, type Problem } from "./net";
import { readPnml } from "./pnml/read";
import { decodeXml, tidyXml } from "./pnml/xml";
import { locate, parseNet, type TextProblem } from "./text/parse";
import { typoWarnings } from "./typo-warnings";

const MAX_PROBLEMS = 10;
const MAX_BYTES = 64 * 2 ** 20;

function inWords(problems: TextProblem[]): string[] {
  const lines = problems
    .toSorted((a, b) => a.line - b.line)
    .slice(0, MAX_PROBLEMS)
    .map(({ line, column, message }) => `Line ${line}, column ${column}: ${message}`);
  return problems.length > MAX_PROBLEMS ? [...lines, `And ${problems.length - MAX_PROBLEMS} more.`] : lines;
}

function fromText(text: string, notes: Set<string>): CheckedNet {
  const parsed = parseNet(text);
  const { problems, checked } = checkNet(parsed.net);
  const located = (all: Problem[]): TextProblem[] => all.map((problem) => locate(parsed, problem));
  const mistakes = parsed.problems.length > 0 ? parsed.problems : located(problems);
  if (!checked || mistakes.length > 0) throw new NetError(inWords(mistakes).join("\n"));
  for (const warning of inWords(located(typoWarnings(checked)))) notes.add(warning);
  return checked;
}

/** A net with no mistakes, from PNML or from text. Its content tells which, and the name only if that cannot. */
export function readNetFile(name: string, bytes: Uint8Array): { net: CheckedNet; notes: string[] } {
  if (bytes.length > MAX_BYTES) throw new NetError("It is larger than 64 MB, the most for a net.");
  const notes = new Set<string>();
  const text = decodeXml(bytes, notes);
  if (text.includes("\0")) throw new NetError("This is not a text file.");
  if (text.trim() === "") throw new NetError("The file is empty.");
  if (!/\.(pnml|xml)$/i.test(name) && !tidyXml(text).trimStart().startsWith("<"))
    return { net: fromText(text, notes), notes: [...notes] };
  const read = readPnml(bytes);
  return { net: requireChecked(read.net), notes: read.notes };
}
