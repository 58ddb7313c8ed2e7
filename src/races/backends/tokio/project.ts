import { digest } from "../../../base/digest";
import { CannotRun } from "../../../base/errors";
import type { ProjectFile } from "../../../project/project";
import { acceptedEndings, type Ending, endingsFor } from "../../oracle/allowed";
import type { ApiModel } from "../../scenarios/model";
import type { Scenario } from "../../scenarios/scenario";
import { shapedSchedules } from "../../scenarios/shape";
import { bindingDigest } from "../../search/revision";
import type { JudgedRun, SubjectBinding, Trial } from "../../search/types";
import { boundAdapter, isRustFile, moduleOf, tokioDependency } from "./binding";
import { glueOf } from "./glue";
import FEED from "./harness/feed.rs?raw";
import MODULE from "./harness/mod.rs?raw";
import PANICS from "./harness/panics.rs?raw";
import REPORT from "./harness/report.rs?raw";
import RUN from "./harness/run.rs?raw";
import VALUES from "./harness/values.rs?raw";
import { fingerprintOf, headerOf } from "./printed";
import { feedLine, rustComment, rustName, rustString, scenarioLines } from "./source";

/** Where a test goes that an LLM wrote. */
export const LLM_TEST_PATH = "src/scenario.rs";

const SCHEDULES = { alone: 40, among: 6 };
const HARNESS = { feed: FEED, mod: MODULE, panics: PANICS, report: REPORT, run: RUN, values: VALUES };
const IMPORTS = `use crate::list;
use crate::pathwise::{Listed, Run};
use crate::pathwise_net::Api;
`;

const LLM_TEST_MODULE = `mod llm_test {
    use super::{list, Api, Run};
    include!("scenario.rs");
    pub const PLAY: fn(&mut Run, &Api) = scenario;
}
`;

/** A run that `cargo run` prints, and that `cargo test` checks. */
interface ListedRun {
  name: string;
  scenario: Scenario;
  allowed: Ending[];
  /** The Rust that stands above it. */
  preamble: string;
  /** The Rust function that plays it. */
  play: string;
}

/**
 * No text of a user's gets into the manifest, so there is no build script and no other dependency. The name comes from
 * the code, since cargo would take one project for another of the same name in a shared target folder.
 */
function manifestOf(binding: SubjectBinding, sources: ProjectFile[]): string {
  return `[package]
name = "races_${digest(JSON.stringify(sources))}"
version = "0.0.0"
edition = "2021"
publish = false

[dependencies]
${tokioDependency(binding) ?? ""}

[profile.dev]
debug = false
incremental = false

[workspace]
`;
}

function projectOf(
  model: ApiModel,
  binding: SubjectBinding,
  main: string,
  scenarios: ProjectFile[] = [],
): ProjectFile[] {
  const modules = binding.files
    .filter(({ path }) => isRustFile(path))
    .map((file) => ({ name: moduleOf(file), stem: moduleOf(file).replace("r#", ""), text: file.text }));
  const twice = modules.find(({ name }, at) => modules.findIndex((each) => each.name === name) < at);
  if (twice) throw new CannotRun(`Two of the subject's files would be the module ${twice.name}. Rename one.`);
  // A file that was the root of its own crate still finds its items under `crate::`.
  const declared = modules.map(
    ({ name, stem }) => `#[path = "subject/${stem}.rs"]\nmod ${name};\nuse ${name}::*;\n`,
  );
  const root = `#![allow(unused, nonstandard_style)]

mod adapter;
mod pathwise;
mod pathwise_net;
${scenarios.length > 0 ? "mod scenarios;\n" : ""}${declared.join("")}
fn main() {
    ${main}
}
`;
  const sources = [
    { path: "src/main.rs", text: root },
    { path: "src/adapter.rs", text: boundAdapter(binding) },
    ...scenarios,
    ...modules.map(({ stem, text }) => ({ path: `src/subject/${stem}.rs`, text })),
    { path: "src/pathwise_net.rs", text: glueOf(model, binding.adapter) },
    ...Object.entries(HARNESS).map(([name, text]) => ({ path: `src/pathwise/${name}.rs`, text })),
  ];
  return [{ path: "Cargo.toml", text: manifestOf(binding, sources) }, ...sources];
}

function listing({ name, allowed, preamble, play }: ListedRun, header: string): string {
  const pairs = (ending: Ending) =>
    Object.entries(ending).map(([key, text]) => `(${rustString(key)}, ${rustString(text)})`);
  return `${preamble}
const ${name.toUpperCase()}: Listed = Listed {
    scenario: ${play},
    allowed: &[${allowed.map((ending) => `\n        &[${pairs(ending).join(", ")}],`).join("")}
    ],
    header: ${rustString(header)},
};

#[test]
fn ${name}() {
    ${name.toUpperCase()}.check();
}
`;
}

/** A project whose program runs the schedules that it reads from its input. */
export function serverProject(model: ApiModel, binding: SubjectBinding): ProjectFile[] {
  return projectOf(model, binding, "pathwise::serve();");
}

/** A project that holds each run, and every ending that the net allows it. */
function listedProject(
  model: ApiModel,
  binding: SubjectBinding,
  runs: ListedRun[],
  ...more: ProjectFile[]
): ProjectFile[] {
  const [net, code] = [fingerprintOf(model), bindingDigest(binding)];
  const items = runs.map((run, at) =>
    listing(run, headerOf({ run: [at + 1, runs.length], net, code, script: run.scenario })),
  );
  const all = `pub const ALL: &[Listed] = &[${runs.map(({ name }) => `\n    ${name.toUpperCase()},`).join("")}\n];\n`;
  const scenarios = [{ path: "src/scenarios.rs", text: [IMPORTS, ...items, all].join("\n") }, ...more];
  return projectOf(model, binding, "pathwise::Listed::print_all(scenarios::ALL);", scenarios);
}

function scheduledRun(
  name: string,
  { scenario, schedule }: Trial,
  allowed: Ending[],
  ...remarks: string[]
): ListedRun {
  const body = scenarioLines(scenario, schedule).map((line) => `        ${line}\n`);
  const preamble = [scenario.title, ...remarks].map(rustComment).join("\n");
  return {
    name: rustName(name),
    scenario,
    allowed,
    preamble,
    play: `|run, adapter| {\n${body.join("")}    }`,
  };
}

/** `test` defines `fn scenario(run: &mut Run, adapter: &Api)`. It is a file of its own, so errors give its own lines. */
export function llmTestProject(
  model: ApiModel,
  binding: SubjectBinding,
  scenario: Scenario,
  test: string,
  allowed: Ending[] = [],
): ProjectFile[] {
  const run = { name: "test_scenario", scenario, allowed, preamble: LLM_TEST_MODULE, play: "llm_test::PLAY" };
  return listedProject(model, binding, [run], { path: LLM_TEST_PATH, text: test });
}

/** A project whose one test fails for as long as the run ends in a way that the net does not allow. */
export function reproducerOf(
  model: ApiModel,
  binding: SubjectBinding,
  run: JudgedRun,
  name: string,
): ProjectFile[] {
  const { scenario, verdict, llmTest } = run;
  const allowed = endingsFor(model, run);
  if (llmTest) return llmTestProject(model, binding, scenario, llmTest, allowed);
  const remarks = verdict.kind === "semanticFailure" ? [`When this was written: ${verdict.message}`] : [];
  return listedProject(model, binding, [scheduledRun(name, run, allowed, ...remarks)]);
}

/** Each scenario under its first few schedules, or under more if it is alone. */
export function scenariosProject(
  model: ApiModel,
  binding: SubjectBinding,
  scenarios: Scenario[],
  onProgress?: (done: number) => void,
): ProjectFile[] {
  const each = scenarios.length === 1 ? SCHEDULES.alone : SCHEDULES.among;
  const runs = scenarios.flatMap((scenario, at) => {
    onProgress?.(at);
    const trials = shapedSchedules(scenario, each).map((schedule) => ({ scenario, schedule }));
    const distinct = new Map(trials.map((trial) => [feedLine(scenario, trial.schedule), trial]));
    return [...distinct.values()].map((trial, variant) =>
      scheduledRun(`scenario_${at + 1}_schedule_${variant + 1}`, trial, acceptedEndings(model, trial)),
    );
  });
  return listedProject(model, binding, runs);
}
