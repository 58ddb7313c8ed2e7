export type Cell = string | number | undefined;

/**
 * A spreadsheet takes a cell that starts with `=`, `+`, `-` or `@` for a formula, so an apostrophe
 * goes first. Where lists are separated by semicolons, a cell also starts after each of those.
 */
function cell(value: Cell): string {
  if (typeof value !== "string") return value === undefined ? "" : `${Number(value.toFixed(4))}`;
  const text = value
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ")
    .replace(/(^|;)(?=[\s\p{Cf}"]*[=+\-@＝＋－＠])/gu, "$1'");
  return /[",;]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function writeCsv(rows: Cell[][], lineEnd = "\n"): string {
  return rows.map((row) => row.map(cell).join(",") + lineEnd).join("");
}
