import { decodeText } from "../base/text/decode";
import { type CheckedNet, checkNet, requireChecked } from "./check";
import { NetError, type Problem } from "./net";
import { readPnml } from "./pnml/read";
import { tidyXml } from "./pnml/xml";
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

function fromText(text: string): { net: CheckedNet; notes: string[] } {
  const parsed = parseNet(text);
  const { problems, checked } = checkNet(parsed.net);
  const located = (all: Problem[]): TextProblem[] => all.map((problem) => locate(parsed, problem));
  const found = parsed.problems.length > 0 ? parsed.problems : located(problems);
  if (!checked || found.length > 0) throw new NetError(inWords(found).join("\n"));
  return { net: checked, notes: [...new Set(inWords(located(typoWarnings(checked))))] };
}

/** A net with no mistakes, from PNML or from text. Its content tells which, and the name only if that cannot. */
export function readNetFile(name: string, bytes: Uint8Array): { net: CheckedNet; notes: string[] } {
  if (bytes.length > MAX_BYTES) throw new NetError("It is larger than 64 MB, the most for a net.");
  const text = decodeText(name, bytes);
  if (text.trim() === "") throw new NetError("The file is empty.");
  if (!/\.(pnml|xml)$/i.test(name) && !tidyXml(text).trimStart().startsWith("<")) return fromText(text);
  const { net, notes } = readPnml(text);
  return { net: requireChecked(net), notes };
}
