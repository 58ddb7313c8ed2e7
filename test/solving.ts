import { expect } from "vitest";
import { analyse } from "../src/paths/analysis";
import { generateTests } from "../src/paths/generate/generate";
import type { LlmJob } from "../src/paths/generate/job";
import { unitsOf } from "../src/paths/syntax/script";
import type { Sandbox } from "../src/runtime/sandbox";
import { parse, projectOf, sandbox } from "./core";

export const TESTS = "test_subject.py";

/** A search with an aim that no input reaches then ends by this count of inputs, and a hunt for killers by this work. */
function withLimits(sandbox: Sandbox, stallLimit: number, work: number): Sandbox {
  return {
    ...sandbox,
    request: (op, request, options) => {
      const { telling } = request as { telling?: object };
      const limits = op === "solve" ? { stallLimit, telling: telling && { ...telling, work } } : {};
      return sandbox.request(op, { ...request, ...limits }, options);
    },
  };
}

/** Generates for every function, or for one. The budget is ample, so that a slow machine finds the same. */
export async function generated(
  source: string,
  {
    only = "",
    seed = 0,
    stub = false,
    stallLimit = 100_000,
    tellingWork = 60_000,
    path = "subject.py",
    beside = {},
    pathsOnly = false,
    assume = [] as string[],
    host = sandbox,
    llm = undefined as LlmJob | undefined,
  } = {},
) {
  const module = parse(source);
  const project = projectOf({ [path]: source, ...beside });
  let text = "";
  const notes: string[] = [];
  const { run } = await generateTests({
    sandbox: withLimits(host, stallLimit, tellingWork),
    parse,
    module,
    seed,
    seconds: 60,
    project,
    stub,
    pathsOnly,
    analyses: (only ? unitsOf(module) : module.functions)
      .filter(({ name }) => !only || name === only)
      .map((focal) => analyse(module, focal, { criterion: "minimal", assume })),
    tests: {
      path: TESTS,
      read: () => text,
      write: (changed) => {
        text = changed;
      },
    },
    llm,
    useSolver: !llm,
    onNote: (note) => notes.push(note),
  });
  expect(run.tests.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
  expect(notes.filter((note) => note.startsWith("Left out"))).toEqual([]);
  return { text, run, notes, source };
}

export type Generated = Awaited<ReturnType<typeof generated>>;
