import { counted } from "../../base/text/plurals";
import type { Update } from "../../paths/generate/changes";
import { describeUpdate, differenceOf } from "../../paths/generate/difference";

export function changesToJson(updates: Update[], isUpdated: boolean): object[] {
  return updates.flatMap(({ function: name, kind, changes }) =>
    changes.map((change) => ({
      function: name,
      kind,
      ...change,
      after: change.after ?? null,
      updated: isUpdated,
    })),
  );
}

function indented(text: string): string {
  return text.replace(/^/gm, "    ");
}

export function changesToText(updates: Update[], source: string, isUpdated: boolean): string {
  const parts = updates.flatMap((update) => [
    `${update.kind.toUpperCase()} ${describeUpdate(update, source)}`,
    ...(update.kind === "gone"
      ? [indented(update.changes.map(({ test }) => test).join("\n"))]
      : update.changes.flatMap((change) => [
          `  ${change.test}:\n${indented(change.message)}`,
          differenceOf(change)
            .map(({ sign, text }) => `  ${sign} ${text}`.trimEnd())
            .join("\n"),
        ])),
  ]);
  const changes = updates.flatMap((update) => update.changes);
  const replaced = changes.filter(({ after }) => after).length;
  const tense = isUpdated ? "" : "would be ";
  const done = [
    ...(replaced > 0 ? [`${counted(replaced, "test")} ${tense}replaced`] : []),
    ...(replaced < changes.length ? [`${counted(changes.length - replaced, "test")} ${tense}removed`] : []),
  ].join(", ");
  const ending = isUpdated
    ? `Updated: ${done}.`
    : `Not updated. To accept this, run it again with --update: ${done}.`;
  return [...parts, ending].join("\n\n");
}
