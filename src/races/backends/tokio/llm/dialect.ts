import type { Dialect } from "../../../llm/concretise/dialect";
import { rustCall, rustNeeds } from "../source";
import EXAMPLE from "./example.rs?raw";
import { RUST_HEADER, readRustTest } from "./read";

export const RUST: Dialect = {
  language: "Rust",
  callOf: rustCall,
  header: RUST_HEADER,
  cancelOf: (id, target) => `run.cancel(${id}, ${target});`,
  statementsOf: (event, outcomes) => [
    `run.expect(${event.id}, [${outcomes}]);`,
    `run.call(${event.id}, ${rustCall(event)});`,
  ],
  idle: "run.idle();",
  form: [
    "Write one function from these statements.",
    "run.expect(N, [outcomes]); says how call N may end.",
    "run.call(N, adapter.name(arguments)); starts call N as a task.",
    "run.cancel(N, M); is event N, which cancels call M.",
    "run.idle(); lets all tasks run. Leave it out between two events that conflict, so that they race.",
  ],
  needing: (needs) => `put ${rustNeeds(needs)} after the adapter's call`,
  example: EXAMPLE,
  bans: "No use, async, loop, attribute or other function.",
  read: readRustTest,
};
