import { digest } from "../../base/digest";
import { applyEdits, type Edit } from "../syntax/edit";
import { type Block, deletingBlock, type TestFile, writeFooter } from "./blocks";
import type { Helper } from "./namespace";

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
