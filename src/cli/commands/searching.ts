// What the commands that search for inputs have in common.

import { existsSync } from "node:fs";
import type { Command } from "commander";
import { DEFAULT_BUDGET_SECONDS, type SearchLimits } from "../../paths/solver/effort";
import { readBytes, save } from "../files";
import { addPackageOption, numberWhere, type PackageFlags, repeatable } from "../flags";

export interface SearchFlags extends PackageFlags {
  assume?: string[];
  budget?: number;
  effort: number;
  seed: number;
}

export function addSearchOptions(command: Command): Command {
  return addPackageOption(command)
    .option("--assume <expression>", "true of valid arguments; it can be repeated", repeatable)
    .option(
      "--effort <times>",
      "how many times the usual work to do for each function",
      numberWhere((times) => times > 0 && times <= 1000, "a number above 0 and up to 1000"),
      1,
    )
    .option(
      "--budget <seconds>",
      "when to cut the search for one function short",
      numberWhere((seconds) => seconds > 0 && seconds <= 86_400, "a positive number of seconds"),
    )
    .option(
      "--seed <n>",
      "the same seed gives the same result",
      numberWhere(Number.isSafeInteger, "a whole number"),
      0,
    );
}

export function limitsOf({ budget, effort, seed }: SearchFlags): SearchLimits {
  return { seconds: budget ?? DEFAULT_BUDGET_SECONDS * Math.max(1, effort), effort, seed };
}

/** Shows each step once, without its running count. */
export function statusPrinter(): (status: string) => void {
  let last = "";
  return (status) => {
    const [step = ""] = status.split(": ");
    if (step !== last) console.error(`${step}...`);
    last = step;
  };
}

/** Keeps Windows line ends, if the file has them. */
export function saveTestFile(path: string, text: string): void {
  const bytes = existsSync(path) ? readBytes(path) : undefined;
  const hasWindowsLineEnds = bytes?.[bytes.indexOf(0x0a) - 1] === 0x0d;
  save(path, hasWindowsLineEnds ? text.replaceAll("\n", "\r\n") : text);
}
