import { diffLines } from "diff";
import { counted } from "../../base/text/plurals";
import type { ChangedResult, Update } from "./changes";

export interface DifferenceLine {
  sign: " " | "-" | "+";
  text: string;
}

/** Where as many lines come as go, each new one stands under the old one. */
export function differenceOf({ before, after }: ChangedResult): DifferenceLine[] {
  const runs = diffLines(`${before}\n`, after ? `${after}\n` : "").map(({ added, removed, value }) =>
    value
      .slice(0, -1)
      .split("\n")
      .map((text): DifferenceLine => ({ sign: added ? "+" : removed ? "-" : " ", text })),
  );
  const pairsWithNext = (index: number): boolean =>
    runs[index]?.[0]?.sign === "-" &&
    runs[index + 1]?.[0]?.sign === "+" &&
    runs[index].length === runs[index + 1]?.length;
  return runs.flatMap((lines, index) => {
    if (pairsWithNext(index)) return lines.flatMap((line, at) => [line, runs[index + 1]?.[at] ?? []].flat());
    return pairsWithNext(index - 1) ? [] : lines;
  });
}

export function describeUpdate({ function: name, kind, changes }: Update, source: string): string {
  const [tests, s] = [counted(changes.length, "generated test"), changes.length === 1 ? "s" : ""];
  return {
    changed: `${name} has changed: ${tests} no longer hold${s}.`,
    gone: `${source} has no ${name} now, so its ${tests} fail${s}.`,
    unsafe: `${tests} of ${name} could touch your real files.`,
  }[kind];
}
