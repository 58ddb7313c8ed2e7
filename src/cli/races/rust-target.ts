import { join } from "node:path";
import { UserError } from "../../base/errors";
import { moduleOf } from "../../races/backends/tokio/binding";
import { checkRustTest } from "../../races/backends/tokio/check";
import { checkRustAdapter, describeAdapterProblem } from "../../races/backends/tokio/check-adapter";
import { blocksOf } from "../../races/backends/tokio/printed";
import { FOREIGN_PATH, fedProject, foreignProject, reproducerOf } from "../../races/backends/tokio/project";
import { feedLine } from "../../races/backends/tokio/source";
import type { Trace } from "../../races/oracle/trace";
import type { ApiModel } from "../../races/scenarios/model";
import type { Executor, RustBinding } from "../../races/search/types";
import { loadRustParser } from "../assets";
import { save } from "../files";
import { compile, type Diagnostic, type Program } from "./cargo";
import type { Target } from "./target";

/** Another search would have to compile again, so one goes on for further faults. */
const LEAST_RUNS = 10_000;

function errorTrace(text: string): Trace {
  return [{ tick: 0, kind: "error", text }];
}

/** A trace for each run, up to one that was stuck or that the program did not outlive. */
async function tracesOf(program: Program, input: string, signal?: AbortSignal): Promise<Trace[]> {
  const { failure, stdout, stderr } = await program.run(input, signal);
  const traces = blocksOf(stdout).flatMap(({ trace }) => (trace ? [trace] : []));
  if (!failure && traces.length > 0) return traces;
  const said = stderr.trim().split("\n").at(-1)?.slice(0, 200) ?? "";
  const how = failure ? ` (${failure})` : "";
  return [
    ...traces,
    errorTrace(`The program ended in mid-run${how}, in the adapter or in the subject. ${said}`.trim()),
  ];
}

function describe({ files }: RustBinding, { path, line, message }: Diagnostic): string {
  if (path === "src/adapter.rs") return `The adapter, line ${line}: ${message}`;
  if (path === FOREIGN_PATH) return `Line ${line}: ${message}`;
  const file = files.find((each) => path === `src/subject/${moduleOf(each).replace("r#", "")}.rs`);
  return file ? `${file.path}, line ${line}: ${message}` : message;
}

/** The check of its structure says more plainly than rustc how an adapter does not fit the net. */
async function explain(model: ApiModel, binding: RustBinding, diagnostics: Diagnostic[]): Promise<string> {
  const isOfFit = diagnostics.every(({ path }) => path.startsWith("src/pathwise"));
  const problems = isOfFit ? checkRustAdapter(await loadRustParser(), model, binding.adapter) : [];
  const lines =
    problems.length > 0
      ? problems.map(describeAdapterProblem)
      : diagnostics.map((each) => describe(binding, each));
  const title = isOfFit ? "The adapter does not fit the net." : "The Rust does not compile.";
  return [title, ...new Set(lines)].join("\n  ");
}

/** It runs the binding's code natively. The caller sees to it that the user has allowed that. */
export function openRustTarget(model: ApiModel, binding: RustBinding): Target {
  let fed: Program | undefined;
  return {
    language: "rust",
    binding,
    leastRuns: LEAST_RUNS,
    async start(): Promise<Executor> {
      const program = fed ?? (await compile(fedProject(model, binding)));
      if (Array.isArray(program)) throw new UserError(await explain(model, binding, program));
      fed = program;
      return async (trials, signal) => {
        const lines = trials.map(({ scenario, schedule }) => `${feedLine(scenario, schedule)}\n`);
        return lines.length > 0 ? tracesOf(program, lines.join(""), signal) : [];
      };
    },
    async runForeign(scenario, test, signal) {
      const fault = checkRustTest(await loadRustParser(), model, scenario, test);
      if (fault)
        return errorTrace(fault.fault === "crashed" ? fault.message : `${fault.fault}: ${fault.message}`);
      const program = await compile(foreignProject(model, binding, scenario, test), signal);
      if (Array.isArray(program))
        return errorTrace(`It does not compile. ${program.map((each) => describe(binding, each)).join(" ")}`);
      const [trace = []] = await tracesOf(program, "", signal).finally(program.remove);
      return trace;
    },
    testPath: (name) => name,
    write(folder, runs, names) {
      for (const [at, run] of runs.entries()) {
        const name = names[at] ?? "";
        for (const { path, text } of reproducerOf(model, binding, run, name))
          save(join(folder, name, path), text);
      }
    },
    close: () => fed?.remove(),
  };
}
