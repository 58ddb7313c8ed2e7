import { type CheckedNet, checkNet, requireChecked } from "./check";
import { NetError } from "./net";
import { readPnml } from "./pnml/read";
import { decodeXml } from "./pnml/xml";
import { locate, parseNet } from "./text/parse";

const MAX_PROBLEMS = 10;

function fromText(text: string): CheckedNet {
  const parsed = parseNet(text);
  const { problems, checked } = checkNet(parsed.net);
  const all =
    parsed.problems.length > 0 ? parsed.problems : problems.map((problem) => locate(parsed, problem));
  if (checked && all.length === 0) return checked;
  const lines = all
    .toSorted((a, b) => a.line - b.line)
    .slice(0, MAX_PROBLEMS)
    .map(({ line, column, message }) => `Line ${line}, column ${column}: ${message}`);
  const more = all.length > MAX_PROBLEMS ? [`And ${all.length - MAX_PROBLEMS} more.`] : [];
  throw new NetError([...lines, ...more].join("\n"));
}

/** A net with no mistakes, from PNML or from text. Its content tells which, and the name only if that cannot. */
export function readNetFile(name: string, bytes: Uint8Array): { net: CheckedNet; notes: string[] } {
  const notes = new Set<string>();
  const text = decodeXml(bytes, notes);
  if (text.includes("\0")) throw new NetError("This is not a text file.");
  if (text.trim() === "") throw new NetError("The file is empty.");
  if (!text.trimStart().startsWith("<") && !/\.(pnml|xml)$/i.test(name))
    return { net: fromText(text), notes: [...notes] };
  const read = readPnml(bytes);
  return { net: requireChecked(read.net), notes: read.notes };
}
