import type { Node } from "web-tree-sitter";
import { digest } from "../../base/digest";
import { blockOf, type Edit } from "../syntax/edit";
import { namesBoundBy } from "../syntax/imports";
import type { PythonModule } from "../syntax/parser";
import { partsOf } from "../syntax/source";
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
export function writeFooter(generated: Pick<Block, "sum" | "tag">[]): string {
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
