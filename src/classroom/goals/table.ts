import { z } from "zod/mini";
import { CannotRun } from "../../base/errors";
import type { Aim } from "../marking/spoiling";
import { byCheckedCalls, linesOf } from "./checked-calls";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

/** Each line of `table` is a condition, a bar, and T, F or - for each rule. */
const schema = schemaOf("table", { table: z.string(), waived: stored.keys });
type Table = z.infer<typeof schema>;

function rulesOf({ table }: Table): Aim[] {
  const rows = linesOf(table).map((line) => {
    const [, condition, cells] = line.match(/^\|?([^|].*?)\|([TFYN|\s–-]+)$/i) ?? [];
    if (!condition || !cells) throw new CannotRun(`"${line}" is not a row. Write it like age < 18 | T F -.`);
    return { line, condition: condition.trim(), cells: cells.match(/[^|\s]/g) ?? [] };
  });
  const count = rows[0]?.cells.length ?? 0;
  const uneven = rows.find(({ cells }) => cells.length !== count);
  if (uneven)
    throw new CannotRun(`"${uneven.line}" has ${uneven.cells.length} rules, and the first row has ${count}.`);
  return Array.from({ length: count }, (_, rule) => {
    const parts = rows.flatMap(({ condition, cells }) =>
      /[TY]/i.test(`${cells[rule]}`)
        ? `(${condition})`
        : /[FN]/i.test(`${cells[rule]}`)
          ? `not (${condition})`
          : [],
    );
    const condition = parts.join(" and ") || "True";
    return { key: condition, text: `rule ${rule + 1}, ${condition}`, condition };
  });
}

export const table: GoalKind<Table> = {
  ...byCheckedCalls<Table>("rules", rulesOf),
  schema,
  name: "Cover a decision table",
  defaults: () => ({ table: "", waived: [] }),
  describe: () => "Check a call for each rule of the decision table",
  form: ({ table: value }) => [
    {
      type: "lines",
      label: "The table, with a column for each rule",
      placeholder: "age < 18  | T F F\nis_member | - T F",
      value,
      set: (table) => ({ table }),
    },
  ],
  inLink: "the decision table",
  withoutAnswers: () => ({ table: "", waived: [] }),
};
