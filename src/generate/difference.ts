import { diffLines } from "diff";
import { counted } from "../nets/counted";
import type { Change, Update } from "./changes";

export interface DifferenceLine {
  sign: " " | "-" | "+";
  text: string;
}

export function differenceOf({ before, after }: Change): DifferenceLine[] {
  return diffLines(`${before}\n`, after ? `${after}\n` : "").flatMap(({ added, removed, value }) =>
    value
      .slice(0, -1)
      .split("\n")
      .map((text): DifferenceLine => ({ sign: added ? "+" : removed ? "-" : " ", text })),
  );
}

export function describeUpdate({ function: name, isGone, changes }: Update, source: string): string {
  const [tests, isOne] = [counted(changes.length, "generated test"), changes.length === 1];
  return isGone
    ? `${source} has no ${name} now, so its ${tests} ${isOne ? "fails" : "fail"}.`
    : `${name} behaves otherwise than ${tests} ${isOne ? "says" : "say"}.`;
}
