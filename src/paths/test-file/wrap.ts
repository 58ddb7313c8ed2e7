import { STRING_OR_COMMENT } from "../../project/tidy/lines";

const LINE_WIDTH = 100;

/** The longest outermost pair of brackets, and the commas directly inside it. */
function widestBrackets(line: string): number[] | undefined {
  const code = line.replace(STRING_OR_COMMENT, (text) => "_".repeat(text.length));
  let widest: number[] | undefined;
  let marks: number[] = [];
  let depth = 0;
  const span = (each: number[]): number => (each.at(-1) ?? 0) - (each[0] ?? 0);
  for (const { 0: token, index } of code.matchAll(/lambda [^:]*:|[()[\]{},]/g)) {
    if ("([{".includes(token) && depth++ === 0) marks = [index];
    if (token === "," && depth === 1) marks.push(index);
    if (")]}".includes(token) && --depth === 0) {
      marks.push(index);
      if (span(marks) > span(widest ?? [0, 20])) widest = marks;
    }
  }
  return widest;
}

/** Breaks a long line of Python at its brackets: one item a line, or many if they are short. */
export function wrapCode(line: string): string[] {
  const marks = line.length > LINE_WIDTH ? widestBrackets(line) : undefined;
  if (!marks) return [line];
  const margin = line.match(/^ */)?.[0] ?? "";
  const [open = 0, close = 0] = [marks[0], marks.at(-1)];
  const items = marks
    .slice(1)
    .map((end, index) => line.slice((marks[index] ?? 0) + 1, end).trim())
    .filter(Boolean);
  const comma = marks.length > 2 ? "," : "";
  const rows: string[] = [];
  const areShort = items.every(({ length }) => length < 12);
  for (const item of items) {
    const last = rows.at(-1);
    if (areShort && last && last.length + item.length + 2 <= LINE_WIDTH)
      rows[rows.length - 1] = `${last} ${item}${comma}`;
    else rows.push(`${margin}    ${item}${comma}`);
  }
  return [line.slice(0, open + 1), ...rows.flatMap(wrapCode), ...wrapCode(margin + line.slice(close))];
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => (line ? `    ${line}` : ""));
}
