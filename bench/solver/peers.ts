import { describeProject } from "../../src/project/project";
import { inScratch } from "./native";
import type { Subject } from "./subjects";

/** For starting up and writing out, on top of the search. */
const GRACE_SECONDS = 60;

/** Pynguin takes a whole module. Its assertions add no coverage, so by default it is spared the time for them. */
export function pynguin({ files, source }: Subject, seconds: number, assertions = "NONE"): Promise<string> {
  const { module } = describeProject(files, source);
  return inScratch(files, async ({ python, read }) => {
    const options = [
      "--project-path=.",
      "--output-path=out",
      `--module-name=${module}`,
      `--maximum-search-time=${Math.ceil(seconds)}`,
    ];
    await python(
      [
        "-m",
        "pynguin",
        ...options,
        "--seed=0",
        `--assertion-generation=${assertions}`,
        "--format-with-black=False",
        "--no-rich",
      ],
      seconds + GRACE_SECONDS,
    );
    return (
      read(`out/test_${module.replaceAll(".", "_")}.py`) ??
      read(`out/test_${module.split(".").at(-1)}.py`) ??
      ""
    );
  });
}

export function crossHair({ files, source, functions }: Subject, seconds: number): Promise<string> {
  const { module } = describeProject(files, source);
  const names = functions.map(({ name }) => `${module}.${name}`);
  const options = [
    "--example_output_format=pytest",
    `--per_condition_timeout=${seconds}`,
    "--max_uninteresting_iterations=1000000",
  ];
  return inScratch(files, ({ python }) =>
    python(["-m", "crosshair", "cover", ...options, ...names], seconds + GRACE_SECONDS),
  );
}
