import { at, type Graph, nodeName } from "../../paths/graph/types";
import { spellNodes } from "../../paths/requirements/describe";

/** A line of a student's answer: a walk of the graph, or why it is none. */
export interface TypedPath {
  text: string;
  nodes: number[];
  problem?: string;
  /** Why it is not a walk from the entry to an exit. */
  whyIncomplete?: string;
}

type Ids = Map<string, number>;

const MAX_PATHS = 500;
const MAX_CHARACTERS = 100_000;

const SEPARATOR = /(?<![-–—=])[-–—=]+>|[\s,<>→⟶⇒⟹➔➜➝➞↦–—−⟨⟩]/;
const BRACKET = /[;[\](){}]/;
/** `(1) -> (2)`, as the graph draws its nodes. */
const CIRCLED_NODES = /^\(\w+\)(?:[-–—=>→\s]*\(\w+\))+\.?$/;
/** Where a remark may begin, as in `1 2 4 - the loop is skipped`. */
const BEFORE_REMARK = /(?::|\s(?:[-–—#]|\/\/)\s)\s*(?=\p{L})/gu;

const WORD = String.raw`(?:\p{L}[\p{L} ]{0,30}\.? ?)?#? ?`;
const NUMBER = String.raw`(?:${WORD}\d{1,2}|[a-z]|[ivx]{1,6})`;

const BULLET = /^[-*•‣◦·+–—①-⑳]+\s*/;
const NAME = /^[^:=[{]*[:=](?![>=])\s*/;

/** What may stand before a path. Each takes some text after it, so `[1]` alone is a path. */
const LABELS = [
  new RegExp(String.raw`^[([]${NUMBER}\.?[)\]][.:]?(?!\s*(?:[,;.]|$))`, "iu"),
  new RegExp(String.raw`^${NUMBER}(?:\.?\)[.:]?|\.-)`, "iu"),
  // `1.2.3` is a path, and `1.2 3` is path 1.
  new RegExp(String.raw`^${NUMBER}\.(?!\w+\.\w|$)`, "iu"),
  NAME,
  // In `1 - 2 - 3` the first dash is like the others, and so ends no label.
  /^#?\d{1,3} +[-–—] +(?!.* [-–—] |\w{1,2}$)/,
  /^#?\d{1,3}\s*(?=[[({<⟨])/,
  /^#\s*\d{1,3}/,
];
/** `Path 1 -` or `P1`, unless the graph has a node of that name. */
const WORDED_LABEL = /^(\p{L}+)[\p{L} ]{0,30}\.? ?#? ?\d{1,3}(?![\d,])/u;
const LABEL_WORDS = /^(p|t|r|tp|pp|tr|tc|ep|no|nr)$|^\p{L}{3,}$/iu;
/** The next label on a line of several paths, as in `1) 1 2 4  2) 1 3 4`. */
const NEXT_LABEL = /\s(?=\(?\d{1,3}\)|\p{L}+ ?\d{1,3} ?[:=](?!>))/u;

/** Takes `1-2-3` and, where every name is one character, `123`, unless that is itself a name. */
function namesIn(word: string, ids: Ids): string[] {
  if (ids.has(word)) return [word];
  const isTerse = [...ids.keys()].every(({ length }) => length === 1);
  const parts = word.split(/[-./]/).filter(Boolean);
  const readings = [parts, parts.map((part) => part.replace(/^n/i, "")), isTerse ? [...word] : [word]];
  return readings.find((names) => names.every((name) => ids.has(name))) ?? [word];
}

function namesOf(text: string, ids: Ids): string[] {
  return text
    .split(SEPARATOR)
    .filter(Boolean)
    .flatMap((word) => namesIn(word, ids));
}

function readPath(graph: Graph, ids: Ids, text: string): TypedPath {
  const names = namesOf(text, ids);
  const unknown = names.find((name) => !ids.has(name));
  if (unknown !== undefined)
    return { text, nodes: [], problem: `The graph has no node "${unknown.slice(0, 30)}".` };
  const nodes = names.map((name) => ids.get(name) ?? 0);
  const gap = nodes.findIndex(
    (node, index) => index > 0 && !at(graph.outgoing, at(nodes, index - 1)).some(({ to }) => to === node),
  );
  const problem = `In ${spellNodes(graph, nodes)}, no edge leads from ${names[gap - 1]} to ${names[gap]}.`;
  return { text: spellNodes(graph, nodes), nodes, problem: gap < 0 ? undefined : problem };
}

/** A remark is made of words, few of which name a node. */
function isRemark(text: string, ids: Ids): boolean {
  const names = namesOf(text.replace(/[;[\](){}]/g, " "), ids);
  return names.filter((name) => !ids.has(name) && /\p{L}/u.test(name)).length * 2 > names.length;
}

function withoutRemark(line: string, ids: Ids): string {
  const start = [...line.matchAll(BEFORE_REMARK)]
    .slice(0, 3)
    .find(
      ({ 0: mark, index }) =>
        isRemark(line.slice(index + mark.length), ids) && /\d\W+\w|\]/.test(line.slice(0, index)),
    );
  return line.slice(0, start?.index);
}

function withoutCircles(line: string, ids: Ids): string {
  const plain = line.replace(/[()]/g, " ");
  return CIRCLED_NODES.test(line) && plain.match(/\w+/g)?.every((name) => ids.has(name))
    ? plain.trim()
    : line;
}

function withoutLabel(line: string, ids: Ids): string {
  const label = LABELS.find((each) => each.test(line));
  if (label) return line.replace(label, "").trim();
  const [worded, word = ""] = line.match(WORDED_LABEL) ?? [];
  const [first = ""] = namesOf(line, ids);
  return worded && !ids.has(first) && LABEL_WORDS.test(word) ? line.slice(worded.length).trim() : line;
}

function readLine(graph: Graph, ids: Ids, written: string): TypedPath[] {
  const line = withoutCircles(withoutRemark(written.replace(BULLET, ""), ids), ids);
  // In `1) (1 2 4)`, the `4)` closes a bracket.
  const hasSeveral =
    /^(\(?\d+\)|\p{L}+ ?\d+ ?[:=])/u.test(line) && !/\([^()]*\s\d+\)|\)[^\w()]*\(\d+\)/.test(line);
  return (hasSeveral ? line.split(NEXT_LABEL) : [line]).flatMap((item) => {
    // A number may be followed by a name, as in `1. p1 = [1, 2]`.
    const pieces = withoutCircles(withoutLabel(item.trim(), ids).replace(NAME, ""), ids)
      .split(BRACKET)
      .map((piece) => piece.trim().replace(/\.$/, ""))
      .filter((piece) => /[\p{L}\p{N}]/u.test(piece) || ids.has(piece));
    const paths = pieces.filter((piece) => !isRemark(piece, ids));
    return (paths.length > 0 ? paths : pieces).map((piece) => readPath(graph, ids, piece));
  });
}

/** Drops the numbers from lines that begin 1, 2, 3 and so on. Nothing else shows that they are a table's first column. */
function withoutRowNumbers(lines: string[]): string[] | undefined {
  const parts = lines.map((line) => line.match(/^(\d+)[\s,|–—-]+(.+)/));
  const isCounted = parts.length > 1 && parts.every((part, index) => Number(part?.[1]) === index + 1);
  return isCounted ? parts.map((part) => part?.[2] ?? "") : undefined;
}

function whyIncomplete(graph: Graph, { text, nodes, problem }: TypedPath): string | undefined {
  if (problem) return problem;
  if (nodes[0] !== 0) return `${text} does not start at the entry, node ${nodeName(graph, 0)}.`;
  const isAtExit = at(graph.outgoing, nodes.at(-1) ?? 0).length === 0;
  return isAtExit ? undefined : `${text} stops before an exit.`;
}

/** Reads paths as people write them: a line each or in brackets, perhaps numbered. Repeats count once. */
export function readTypedPaths(graph: Graph, answer: string): TypedPath[] {
  const ids = new Map(graph.nodes.map(({ id }) => [nodeName(graph, id), id]));
  const lines = answer
    .slice(0, MAX_CHARACTERS)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/\*\*|[`|]/g, " ").trim())
    .filter((line) => line !== "" && !line.endsWith(":"))
    .slice(0, MAX_PATHS);
  const read = (texts: string[]): TypedPath[] =>
    texts.flatMap((line) => readLine(graph, ids, line)).slice(0, MAX_PATHS);
  const walksIn = (typed: TypedPath[]): number => typed.filter(({ problem }) => !problem).length;
  const [plain, counted] = [read(lines), read(withoutRowNumbers(lines) ?? [])];
  const paths = walksIn(counted) > walksIn(plain) ? counted : plain;
  const distinct = new Map(paths.map((path) => [path.text, path]));
  return [...distinct.values()].map((path) => ({ ...path, whyIncomplete: whyIncomplete(graph, path) }));
}
