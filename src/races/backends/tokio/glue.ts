import { type ApiModel, type Operation, refusalsOf, SET_UP, silentOperations } from "../../scenarios/model";
import { withoutComments } from "./binding";
import { rustName, rustString } from "./source";

const CAN_HANG =
  /\b(loop|while|for|sleep|park|block_on|blocking_\w+)\b|\.(lock|read|write|wait|join)\([^)]*\)(?!\s*\.await)/;

function argumentsOf(parameters: string[]): string {
  return parameters.map((_, at) => `call.arg(${at})`).join(", ");
}

function maker({ name, parameters }: Operation): string {
  const declared = parameters.map((_, at) => `, a${at}: impl Into<Value>`).join("");
  const values = parameters.map((_, at) => `a${at}.into()`).join(", ");
  return `    pub fn ${rustName(name)}(&self${declared}) -> Call {
        Call::new(${rustString(name)}, vec![${values}])
    }`;
}

function arms(lines: string[]): string {
  return [...lines, "_ => unreachable!(),"].map((line) => `        ${line}`).join("\n");
}

/** The module that ties the harness to one net's calls, and those to the adapter's methods. */
export function glueOf(model: ApiModel, adapter: string): string {
  const operations = [...model.operations.values()];
  const observers = [...model.observers.keys()];
  const code = withoutComments(adapter);
  const silent = silentOperations(model).map(rustString);
  const refusals = operations.flatMap((each) =>
    refusalsOf(each).map((refusal) => `\n        (${rustString(each.name)}, ${rustString(refusal)}),`),
  );
  const calls = operations
    .filter(({ name }) => name !== SET_UP)
    .map(
      ({ name, parameters }) =>
        `${rustString(name)} => finish(adapter.${rustName(name)}(${argumentsOf(parameters)})),`,
    );
  return `//! Written from the net. It ties the net's calls to the adapter's methods.

use crate::adapter::Adapter;
use crate::pathwise::{finish, Call, Contract, Made, Outcome, Pending, Shown, Value};

pub const CONTRACT: Contract = Contract {
    observers: &[${observers.map(rustString).join(", ")}],
    refusals: &[${refusals.join("")}
    ],
    silent: &[${silent.join(", ")}],
    has_set_up: ${model.operations.has(SET_UP)},
    can_adapter_hang: ${CAN_HANG.test(code.replace(/\bimpl\b[^{;]*\{/g, ""))},
};

pub fn set_up(call: &Call) -> Outcome<Adapter> {
    Made::made(Adapter::set_up(${argumentsOf(model.operations.get(SET_UP)?.parameters ?? [])}))
}

pub fn perform<'a>(adapter: &'a Adapter, call: &Call) -> Pending<'a> {
    match call.name {
${arms(calls)}
    }
}

pub fn look(adapter: &Adapter, observer: &str) -> Outcome<String> {
    match observer {
${arms(observers.map((name) => `${rustString(name)} => Shown::shown(adapter.${rustName(name)}()),`))}
    }
}

pub fn invariant(adapter: &Adapter) -> Outcome<String> {
    Shown::shown(${/\bfn\s+invariant\b/.test(code) ? "adapter.invariant()" : "()"})
}

/// Each method makes a call, for \`Run::call\` to start.
pub struct Api;

impl Api {
${operations.map(maker).join("\n\n")}
}
`;
}
