import { groupBy } from "../../base/collections";
import { writeCsv } from "../../base/csv";
import { UserError } from "../../base/errors";
import { counted, listed } from "../../base/text/plurals";
import { columnsOf } from "../grading/report";
import type { Grade } from "../grading/types";
import { type Exercise, titleOf } from "../schema";
import type { Entry } from "./platform";
import { PLATFORMS, type PlatformName } from "./platforms";

/** A platform may show this to the student at once, so it holds no answer. */
function commentOn(exercise: Exercise, grade: Grade): string {
  return columnsOf(exercise)
    .flatMap(({ number, markIn }) =>
      markIn(grade)?.override?.comment ? `${number}: ${markIn(grade)?.override?.comment}` : [],
    )
    .join(" ");
}

/** The CSV that a platform imports, and what the lecturer must know of it. One unknown row can abort an import. */
export function sheetFor(
  platform: PlatformName,
  exercise: Exercise,
  grades: Grade[],
): { csv: string; warnings: string[] } {
  const { name, sheet } = PLATFORMS[platform];
  if (!sheet) throw new UserError(`${name} imports no CSV of grades.`);
  const rows = grades.map((grade) => {
    const platformId = grade.origin?.platform === platform ? grade.origin.id : undefined;
    const entry: Entry = {
      ...grade,
      platformId,
      name: grade.origin?.name || grade.name,
      comment: commentOn(exercise, grade),
    };
    return { grade, key: (platformId ?? grade.id).toLowerCase(), cells: sheet.row(entry, grade.possible) };
  });
  const namesakes = groupBy(rows, ({ key }) => key);
  const known = rows.filter(({ cells, key }) => cells && namesakes.get(key)?.length === 1);
  const left = rows.filter((row) => !known.includes(row)).map(({ grade }) => grade.file);
  if (known.length === 0)
    throw new UserError(
      `No hand-in has an id of its own that ${name} knows. Grade the zip as ${name} gives it.`,
    );
  const pending = known.filter(({ grade }) =>
    grade.tasks.some(({ marks }) => marks.some(({ isPending }) => isPending)),
  );
  return {
    csv: writeCsv([sheet.header(titleOf(exercise)), ...known.map(({ cells }) => cells ?? [])]),
    warnings: [
      ...(left.length > 0
        ? [`Left out, for want of an id of their own that ${name} knows: ${listed(left, 8)}.`]
        : []),
      ...(pending.length > 0
        ? [`Free text is not yet marked in ${counted(pending.length, "row")}, and counts as 0 there.`]
        : []),
    ],
  };
}
