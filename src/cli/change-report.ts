import type { Update } from "../generate/changes";
import { describeUpdate, differenceOf } from "../generate/difference";
import { counted } from "../nets/counted";

export function changesToJson(updates: Update[], isUpdated: boolean): object[] {
  return updates.flatMap(({ function: name, isGone, changes }) =>
    changes.map(({ test, message, before, after = null }) => ({
      function: name,
      kind: isGone ? "gone" : "changed",
      test,
      message,
      before,
      after,
      updated: isUpdated,
    })),
  );
}

function indented(text: string): string {
  return text.replace(/^/gm, "    ");
}

export function changesToText(updates: Update[], source: string, isUpdated: boolean): string {
  const parts = updates.flatMap((update) => [
    `${update.isGone ? "GONE" : "CHANGED"} ${describeUpdate(update, source)}`,
    ...(update.isGone
      ? [indented(update.changes.map(({ test }) => test).join("\n"))]
      : update.changes.flatMap((change) => [
          `  ${change.test} now fails:\n${indented(change.message)}`,
          differenceOf(change)
            .map(({ sign, text }) => `  ${sign} ${text}`.trimEnd())
            .join("\n"),
        ])),
  ]);
  const changes = updates.flatMap((update) => update.changes);
  const replaced = changes.filter(({ after }) => after).length;
  const done = [
    ...(replaced > 0 ? [`${counted(replaced, "test")} replaced`] : []),
    ...(replaced < changes.length ? [`${counted(changes.length - replaced, "test")} removed`] : []),
  ].join(", ");
  const ending = isUpdated
    ? `Updated: ${done}.`
    : `Not updated. If the code is right, run this again with --update to have ${done}.`;
  return [...parts, ending].join("\n\n");
}
