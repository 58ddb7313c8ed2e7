import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { CACHE } from "../../scripts/steps.js";
import { analyse } from "../../src/paths/analysis";
import type { ParsePython } from "../../src/paths/syntax/parser";
import type { ProjectFile } from "../../src/project/project";

/** The projects of SymPrompt's benchmark that are pure Python, by the name that each is imported under. */
const PACKAGES = {
  flutils: "flutils==0.7",
  string_utils: "python-string-utils==1.0.0",
  docstring_parser: "docstring-parser==0.7.3",
  pymonet: "pymonet==0.12.0",
  typesystem: "typesystem==0.2.4",
};

/** One file, and the functions of it that a generator is asked to test. */
export interface Subject {
  group: string;
  files: ProjectFile[];
  source: string;
  functions: { name: string; line: number }[];
  /** TestEval's target paths, as the lines of headers whose bodies are entered in turn. */
  targets: number[][];
}

export function testEvalSubjects(parse: ParsePython, folder: string): Subject[] {
  const rows = readFileSync(join(folder, "programs.jsonl"), "utf8").trim().split("\n");
  return rows.map((row) => {
    const { task, function: name, source: text, targets } = JSON.parse(row);
    const source = `task_${task}.py`;
    const line = parse(text).functions.find((each) => each.name === name)?.line ?? 0;
    return {
      group: "TestEval",
      files: [{ path: source, text }],
      source,
      functions: [{ name, line }],
      targets,
    };
  });
}

/** Each module that has functions with two or more decisions. */
export function packageSubjects(parse: ParsePython, python: string): Subject[] {
  const folder = join(CACHE, "bench-packages");
  if (!existsSync(folder))
    execFileSync(python, [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-deps",
      "--no-compile",
      "--target",
      folder,
      ...Object.values(PACKAGES),
    ]);
  return Object.keys(PACKAGES).flatMap((group) => {
    const files = readdirSync(join(folder, group), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".py"))
      .sort()
      .map((name) => ({
        path: `${group}/${name.split(sep).join("/")}`,
        text: readFileSync(join(folder, group, name), "utf8"),
      }));
    return files.flatMap(({ path, text }) => {
      const module = parse(text);
      const functions = module.functions.filter(
        (focal) =>
          analyse(module, focal, { criterion: "minimal" }).graph.outgoing.filter(({ length }) => length > 1)
            .length >= 2,
      );
      return functions.length > 0 && !/(^|\/)tests?[/_]/.test(path)
        ? [
            {
              group,
              files,
              source: path,
              functions: functions.map(({ name, line }) => ({ name, line })),
              targets: [],
            },
          ]
        : [];
    });
  });
}
