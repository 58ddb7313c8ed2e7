import { UserError } from "../../../base/errors";
import type { Trace } from "../../oracle/trace";
import type { ApiModel } from "../../scenarios/model";
import type { Scenario } from "../../scenarios/scenario";
import type { SubjectBinding } from "../../search/types";
import type { BackendHost, RaceTarget } from "../backend";
import { moduleOf } from "./binding";
import type { Cargo, Diagnostic, Program } from "./cargo";
import { checkRustTest } from "./check";
import { checkRustAdapter } from "./check-adapter";
import { RUST } from "./llm/dialect";
import type { ParseRust } from "./parser";
import { blocksOf } from "./printed";
import { LLM_TEST_PATH, llmTestProject, serverProject } from "./project";
import { feedLine } from "./source";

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

function describe({ files }: SubjectBinding, { path, line, message }: Diagnostic): string {
  if (path === "src/adapter.rs") return `The adapter, line ${line}: ${message}`;
  if (path === LLM_TEST_PATH) return `Line ${line}: ${message}`;
  const file = files.find((each) => path === `src/subject/${moduleOf(each).replace("r#", "")}.rs`);
  return file ? `${file.path}, line ${line}: ${message}` : message;
}

/** The check of its structure says more plainly than rustc how an adapter does not fit the net. */
function explain(
  parse: ParseRust,
  model: ApiModel,
  binding: SubjectBinding,
  diagnostics: Diagnostic[],
): string {
  const isOfFit = diagnostics.every(({ path }) => path.startsWith("src/pathwise"));
  const problems = isOfFit ? checkRustAdapter(parse, model, binding.adapter) : [];
  const lines = problems.length > 0 ? problems : diagnostics.map((each) => describe(binding, each));
  const title = isOfFit ? "The adapter does not fit the net." : "The Rust does not compile.";
  return [title, ...new Set(lines)].join("\n  ");
}

/** With cargo, this runs the binding's code natively, so a host lends it only once the user has allowed that. */
export function rustTarget(
  { cargo, loadRustParser }: BackendHost,
  model: ApiModel,
  binding: SubjectBinding,
): RaceTarget {
  const check = async (scenario: Scenario, test: string) =>
    checkRustTest(await loadRustParser(), model, scenario, test);
  if (!cargo) return { dialect: RUST, run: check };
  let compiling: ReturnType<Cargo> | undefined;
  let server: Program | undefined;
  return {
    dialect: RUST,
    async executor(trials, signal) {
      compiling ??= cargo(serverProject(model, binding));
      const program = await compiling;
      if (Array.isArray(program))
        throw new UserError(explain(await loadRustParser(), model, binding, program));
      server = program;
      const lines = trials.map(({ scenario, schedule }) => `${feedLine(scenario, schedule)}\n`);
      return lines.length > 0 ? tracesOf(program, lines.join(""), signal) : [];
    },
    async run(scenario, test, signal) {
      const fault = await check(scenario, test);
      if (fault) return errorTrace(`${fault.fault}: ${fault.message}`);
      const program = await cargo(llmTestProject(model, binding, scenario, test), signal);
      if (Array.isArray(program))
        return errorTrace(`It does not compile. ${program.map((each) => describe(binding, each)).join(" ")}`);
      const [trace = []] = await tracesOf(program, "", signal).finally(program.remove);
      return trace;
    },
    close: () => server?.remove(),
  };
}
