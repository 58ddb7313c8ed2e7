import type { Node } from "web-tree-sitter";
import { digest } from "../../base/digest";
import { applyEdits, blockOf, type Edit } from "../syntax/edit";
import { namesBoundBy } from "../syntax/imports";
import type { PythonModule } from "../syntax/parser";
import { partsOf } from "../syntax/source";
import type { Helper } from "./namespace";
import { testsIn } from "./test-functions";

// Checksums at the foot of the file tell the statements that are still as generated from the user's own.
export const FOOTER_HEADING = "# Pathwise replaces a generated test only while it matches its checksum here.";
const FOOTER_LINE = new RegExp(
  `^(?:${FOOTER_HEADING}|# pathwise: (\\S+)((?: [01][\\da-z]{6})+))[ \\t]*$`,
  "gm",
);
const SUMS_IN_A_LINE = 8;

/** A top-level statement of a test file, with the comments that belong to it. */
export interface Block {
  node: Node;
  start: number;
  end: number;
  text: string;
  sum: string;
  /** The first name that it binds. */
  name: string;
  isTest: boolean;
  /** Only a statement that is still as it was generated has one. `tags.ts` says what it means. */
  tag?: string;
}

export interface TestFile {
  module: PythonModule;
  blocks: Block[];
  /** Edits that delete the lines of the footer. */
  footer: Edit[];
}

export function readTestFile(module: PythonModule): TestFile {
  const { text, root, lineStarts } = module;
  const lines = [...text.matchAll(FOOTER_LINE)].filter(
    ({ index }) => root.descendantForIndex(index, index + 1)?.type === "comment",
  );
  const tags = new Map(
    lines.flatMap(([, tag = "", sums = ""]) => sums.split(" ").map((sum) => [sum, tag] as const)),
  );
  const blocks = partsOf(root).map((node): Block => {
    const block = blockOf(module, node);
    const [start, sum] = [lineStarts[block.first - 1] ?? 0, digest(block.text)];
    const name = namesBoundBy(node)[0] ?? "";
    const isTest = testsIn(node).length > 0;
    const end = start + block.text.length;
    return { node, start, end, text: block.text, sum, name, isTest, tag: tags.get(sum) };
  });
  const footer = lines.map(({ 0: line, index }) => ({
    start: index,
    end: index + line.length + 1,
    text: "",
  }));
  return { module, blocks, footer };
}

/** The lines of the footer, each with its line break. */
function writeFooter(generated: Pick<Block, "sum" | "tag">[]): string {
  const tags = new Map<string, string[]>();
  for (const { sum, tag } of generated) if (tag) tags.set(tag, [...(tags.get(tag) ?? []), sum]);
  const lines = [...tags].flatMap(([tag, sums]) =>
    Array.from({ length: Math.ceil(sums.length / SUMS_IN_A_LINE) }, (_, row) => {
      const part = sums.slice(row * SUMS_IN_A_LINE, (row + 1) * SUMS_IN_A_LINE);
      return `# pathwise: ${tag} ${part.join(" ")}\n`;
    }),
  );
  return lines.length > 0 ? `${FOOTER_HEADING}\n${lines.join("")}` : "";
}

/** Takes away the block, and the empty lines after it. */
export function deletingBlock({ module }: TestFile, { start, end }: Block): Edit {
  const blank = /\n*/y;
  blank.lastIndex = end;
  return { start, end: end + (blank.exec(module.text)?.[0].length ?? 0), text: "" };
}

/** A test that is ready for the file, with the helpers that it brings. */
export interface Placement {
  source: string;
  tag: string;
  helpers: Helper[];
  /** The checksum of the test whose place it takes. */
  replaces?: string;
}

/** The line breaks that put two blank lines after the text. */
function gapAfter(text: string): string {
  const breaks = text.length - text.replace(/\n{1,3}$/, "").length;
  return "\n".repeat(3 - breaks);
}

/** Puts new statements and the footer where the footer is, or else at the end. Nothing of the user's moves. */
function footerEdits(file: TestFile, statements: string[], footer: string): Edit[] {
  const { text } = file.module;
  const [first, ...rest] = file.footer;
  const added = [...statements, ...(footer ? [footer] : [])].join("\n\n\n");
  const isInStatement = (at: number): boolean =>
    file.blocks.some(({ node, end }) => node.startIndex < at && at < end);
  if (first && !isInStatement(first.start)) {
    const gap = first.start > 0 && statements.length > 0 ? gapAfter(text.slice(0, first.start)) : "";
    return [{ ...first, text: gap + added }, ...rest];
  }
  // The cursor may be on the last line, which must stay the user's.
  const gap = gapAfter(text) || "\n";
  return [...file.footer, ...(added ? [{ start: text.length, end: text.length, text: gap + added }] : [])];
}

/** Fixtures go above all the generated tests, and other helpers above their own test. */
export function layOut(
  file: TestFile,
  staying: Pick<Block, "sum" | "tag">[],
  gone: Block[],
  placements: Placement[],
): string {
  const [fixtures, appended]: [string[], string[]] = [[], []];
  const inPlace = new Map(gone.map(({ sum }): [string, string[]] => [sum, []]));
  const entries = [...staying];
  for (const { source, tag, helpers, replaces = "" } of placements) {
    const place = inPlace.get(replaces) ?? appended;
    const sources = helpers.map((each) => each.source);
    (helpers.every(({ isFixture }) => isFixture) ? fixtures : place).push(...sources);
    place.push(source);
    entries.push(...[...sources, source].map((each) => ({ sum: digest(each), tag })));
  }

  const firstTest = file.blocks.find(({ tag, isTest }) => tag && isTest);
  const edits = file.blocks.flatMap((block): Edit[] => {
    const above = block === firstTest ? fixtures.splice(0) : [];
    const replacement = inPlace.get(block.sum);
    if (!replacement && above.length === 0) return [];
    const text = [...above, ...(replacement ?? [block.text])].join("\n\n\n");
    return [text ? { start: block.start, end: block.end, text } : deletingBlock(file, block)];
  });
  const footer = footerEdits(file, [...fixtures, ...appended], writeFooter(entries));
  return applyEdits(file.module.text, [...edits, ...footer]);
}
