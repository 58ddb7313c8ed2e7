import { escapeControls } from "../../../base/text/escapes";
import RECORDING from "../../../python/pathwise/races/recording.py?raw";
import RESULTS from "../../../python/pathwise/races/results.py?raw";
import type { Ending } from "../../oracle/allowed";
import { summaryOf } from "../../oracle/summary";
import { type ApiModel, isOpenEnded } from "../../scenarios/model";
import type { Argument } from "../../scenarios/scenario";
import type { JudgedRun, SubjectBinding } from "../../search/types";
import { boundAdapter, contractOf } from "./python";

/** What differs between tasks and threads. */
interface TestParts {
  scenario: string;
  endings: Ending[];
  /** The test function, given the lines of its contract's fields. */
  test(contract: string[]): string[];
  /** The texts of the harness's files, each after those that it imports. */
  harness: string[];
}

const FUTURES = /^from __future__ import .*\n/gm;
const OWN_IMPORT = /^from pathwise\S* import (?:\([^)]*\)|.*)\n/gm;
const IMPORT = /^(?:import \S+|from \S+ import (?:\([^)]*\)|.*))\n/gm;

export function literal(value: Argument): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value);
}

function dictionary(ending: Ending): string {
  const entries = Object.entries(ending).map(
    ([key, text]) => `${/^\d/.test(key) ? key : literal(key)}: ${literal(text)}`,
  );
  return `{${entries.join(", ")}}`;
}

function joined(files: string[]): string {
  const texts = files.map((text) => text.replace(/^""".*?"""\n/s, "").replace(OWN_IMPORT, ""));
  const imports = new Set(texts.flatMap((text) => text.match(IMPORT) ?? []).sort());
  return `${[[...imports].join("").trim(), ...texts.map((text) => text.replace(IMPORT, "").trim())].join("\n\n\n")}\n`;
}

function contractLines(model: ApiModel, { verdict }: JudgedRun): string[] {
  const { refusals, ...contract } = contractOf(model);
  // A call that only its timeout wakes does end as the net allows, so the test holds that timeout back.
  if (verdict.kind === "semanticFailure" && verdict.operation && verdict.isWokenByTimeout)
    contract.untimed = [...contract.untimed, verdict.operation];
  const refused = Object.entries(refusals).map(([call, names]) => `${literal(call)}: ${literal(names)}`);
  return [
    ...Object.entries(contract).map(([field, value]) => `        ${field}=${literal(value)},`),
    `        refusals={${refused.join(", ")}},`,
  ];
}

export function pytestFile(
  model: ApiModel,
  binding: SubjectBinding,
  run: JudgedRun,
  parts: TestParts,
): string {
  const { scenario, verdict } = run;
  const docstring = (text: string) => escapeControls(text.replace(/[\\"]/g, "\\$&"));
  const message =
    verdict.kind === "semanticFailure" && (isOpenEnded(model) ? summaryOf(model, run) : verdict.message);
  const adapter = boundAdapter(binding);
  return [
    `"""${docstring(scenario.title)}${message ? `\n\nWhen this was written: ${docstring(message)}` : ""}\n"""`,
    // These are allowed only at the top of a file.
    ...(adapter.match(FUTURES) ?? []),
    "",
    adapter.replace(FUTURES, "").trim(),
    "\n",
    parts.scenario,
    "\n",
    "# Each way in which the net lets it end: the outcome of each call, and what the observers then give.",
    ...(parts.endings.some((ending) => Object.keys(ending).length === 0)
      ? ["# Here they cannot all be listed, so any will do."]
      : []),
    "ALLOWED = [",
    ...parts.endings.map((ending) => `    ${dictionary(ending)},`),
    "]",
    "\n",
    ...parts.test(contractLines(model, run)),
    "\n",
    "# The rest is the harness, which is the same in every such test.",
    "",
    joined([RESULTS, RECORDING, ...parts.harness]),
  ].join("\n");
}
