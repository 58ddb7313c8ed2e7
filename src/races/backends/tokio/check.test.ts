import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modelOf } from "../../../../test/scenarios";
import { loadRustParser } from "../../../cli/assets";
import { BUILT_IN_RACES, builtInRace } from "../../../examples/races";
import { allowedOutcomes } from "../../oracle/allowed";
import { buildScenario } from "../../scenarios/build";
import { rankedScenarios } from "../../scenarios/derive";
import { isPerformed, type Scenario } from "../../scenarios/scenario";
import { evenly } from "../../scenarios/shape";
import { checkRustTest } from "./check";
import { checkRustAdapter } from "./check-adapter";
import { scenarioLines } from "./source";
import { closestType, startingRustAdapter } from "./starter";

const parse = await loadRustParser();
const read = (name: string) => readFileSync(`fixtures/races/${name}`, "utf8");
const { netText, binding } = builtInRace("tokio-mpsc") ?? BUILT_IN_RACES[0];
const mpsc = modelOf(netText);

function rightTest(model: typeof mpsc, scenario: Scenario): string {
  const expectations = [...allowedOutcomes(model, scenario)].map(
    ([id, outcomes]) => `run.expect(${id}, ${JSON.stringify(outcomes)});`,
  );
  const order = scenario.events.filter(isPerformed).map(({ id }) => id);
  const lines = [...scenarioLines(scenario, evenly(order, 0)), ...expectations];
  return `fn scenario(run: &mut Run, adapter: &Api) {\n${lines.join("\n")}\n}`;
}

test("a right test is admitted, whatever the net's names", () => {
  for (const model of [mpsc, modelOf(read("awkward.net"))])
    for (const scenario of rankedScenarios(model, { count: 12 }))
      expect(
        checkRustTest(parse, model, scenario, rightTest(model, scenario)),
        scenario.title,
      ).toBeUndefined();
});

const names = [
  "set_up",
  "send",
  "send_blocks",
  "recv",
  "send_resumes",
  "reserve_blocks",
  "reserve_cancelled",
];
const scenario = buildScenario(mpsc, { family: "legal", steps: names.map((transition) => ({ transition })) });
const right = rightTest(mpsc, scenario);
const RECV = "run.call(4, adapter.recv());";
const SEND = "run.call(3, adapter.send(2));";

test.each([
  [undefined, RECV, "// unsafe std::fs\nrun . call( 4u32 , /* use */ adapter.recv() , );"],
  ["missing", RECV, ""],
  ["missing", RECV, `// ${RECV}`],
  ["doubled", RECV, RECV + RECV],
  ["invented", RECV, `${RECV} run.call(9, adapter.close());`],
  ["invented", RECV, `${RECV} run.call(5, adapter.close());`],
  ["invented", RECV, "run.call(4, adapter.try_recv());"],
  ["invented", SEND, "run.call(3, adapter.send(7));"],
  [undefined, SEND, "run.call(3, adapter.send(0x2));"],
  ["invented", RECV, 'run.call(4, adapter.recv().needs(2, "Full"));'],
  ["invented", "run.cancel(7, 6)", "run.cancel(7, 3)"],
  ["relaxed", `${SEND}\n${RECV}`, `${RECV}\n${SEND}`],
  ["relaxed", "run.after([3]);", ""],
  ["weakened", 'run.expect(1, ["ok"]);', ""],
  ["weakened", 'run.expect(1, ["ok"]);', 'run.expect(1, ["ok", "Full"]);'],
  ["crashed", RECV, "run.call(4, adapter.recv()"],
  ["crashed", RECV, `if false { ${RECV} }`],
  ["crashed", RECV, `${RECV} let r = r#run; r.call(9, adapter.close());`],
  ["crashed", RECV, `let adapter = 1; ${RECV}`],
  ["crashed", "fn scenario", "fn other() {} fn scenario"],
])("%s: %s becomes %s", (fault, before, after) => {
  expect(right).toContain(before);
  expect(checkRustTest(parse, mpsc, scenario, right.replace(before, after))?.fault).toBe(fault);
});

test.each([
  "unsafe {}",
  "std::process::exit(0);",
  "::r#std::process::exit(0);",
  "let _ = ..std::env::args();",
  "use std as other;",
  'include!("other.rs");',
  'let _ = vec![include_str /* */ ! ("other.rs")];',
  'assert!(r#option_env!("HOME").is_some());',
  'println!("@0 idle");',
  '#[path = "other.rs"] mod other;',
  'extern "C" { fn exit(); }',
  "macro_rules! list { () => {} }",
  "crate::main();",
  "loop {}",
  "impl Run { fn more(&mut self) {} }",
])("a test may not have %s", (code) => {
  expect(checkRustTest(parse, mpsc, scenario, right.replace(RECV, `${RECV}\n${code}`))).toMatchObject({
    fault: "crashed",
    message: expect.stringContaining("Line 6: a test may not have"),
  });
});

test("a call must say what it needs wherever its resource may be lacking", () => {
  const withoutNeeds = (family: Scenario["family"]) => {
    const steps = ["set_up", "try_reserve", "close", "permit_drop"].map((transition) => ({ transition }));
    const built = buildScenario(mpsc, { family, steps });
    // With its order lifted, the close may come first.
    const events = built.events.map((event) =>
      family !== "legal" && event.id === 3 ? { ...event, after: [1] } : event,
    );
    const scenario = { ...built, events };
    const text = rightTest(mpsc, scenario);
    expect(checkRustTest(parse, mpsc, scenario, text)).toBeUndefined();
    expect(text).toContain('.needs(2, "ok")');
    return checkRustTest(parse, mpsc, scenario, text.replace('.needs(2, "ok")', ""));
  };
  expect(withoutNeeds("legal")).toBeUndefined();
  expect(withoutNeeds("partial-order")).toMatchObject({
    fault: "relaxed",
    message: expect.stringContaining('put .needs(2, "ok") after'),
  });
});

test("an adapter's structure is checked against the net", () => {
  const problems = (before: string, after: string) =>
    checkRustAdapter(parse, mpsc, binding.adapter.replace(before, after)).join();
  expect(problems("", "")).toBe("");
  expect(checkRustAdapter(parse, modelOf(read("awkward.net")), read("awkward_adapter.rs"))).toEqual([]);
  expect(problems("fn close(", "fn shut(")).toBe("The net needs a method pub fn close(&self).");
  expect(problems("fn close(&self", "fn close(&mut self")).toMatch(/^Line \d+: Calls overlap/);
  expect(problems("send(&self, item: u32", "send(&self")).toContain("pub fn send(&self, item)");
  expect(problems("pub fn len", "pub async fn len")).toContain("len cannot be async");
  expect(problems("pub fn len", "fn len")).toContain("len must be pub");
  expect(problems("pub struct", "struct")).toContain("pub struct Adapter");
  expect(problems("impl Adapter {", "impl Adapter {{")).toMatch(/^Line \d+: /);
});

test("a starting adapter calls the subject's methods, and has the right structure for any net", () => {
  const account = modelOf(read("account.net"));
  const subject = closestType(parse, account, read("account.rs"));
  expect(startingRustAdapter(account, "account", subject)).toBe(read("account_adapter.rs"));
  for (const text of [read("awkward.net"), ...BUILT_IN_RACES.map(({ netText }) => netText)]) {
    const model = modelOf(text);
    expect(checkRustAdapter(parse, model, startingRustAdapter(model, "my_api", undefined))).toEqual([]);
  }
});
