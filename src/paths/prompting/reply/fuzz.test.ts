/** @module-tag slow */

import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { fixture, parse, sandbox } from "../../../../test/core";
import { FUZZ_TIMEOUT, fuzzOptions } from "../../../../test/fuzz";
import { modelOf, rightPythonTest } from "../../../../test/scenarios";
import { builtInRace } from "../../../examples/races";
import { blocksOf } from "../../../llm/code-blocks";
import { pythonRig } from "../../../races/backends/tasks/llm/dialect";
import { readPythonTest } from "../../../races/backends/tasks/llm/read";
import { readRustTest } from "../../../races/backends/tokio/llm/read";
import { examine } from "../../../races/llm/concretise/concretise";
import { readDraft } from "../../../races/llm/draft/read";
import { buildScenario } from "../../../races/scenarios/build";
import { readReply } from "./read";

vi.setConfig({ testTimeout: FUZZ_TIMEOUT });

const PIECES = [
  ...[
    "```",
    "```python\n",
    "\n```\n",
    "~~~",
    "<think>",
    "</think>",
    "\n",
    "\r\n",
    " ",
    "    ",
    "\t",
    "\0",
    "\ud800",
  ],
  ...[
    ..."\"'(){}[]:;#\\@,.=*",
    '"""',
    "//",
    "a",
    "1",
    "def ",
    "class ",
    "async ",
    "fn ",
    "import ",
    "from ",
    "with ",
  ],
  ...["lambda: ", "await ", "assert ", "run.call(", "adapter.close()", "transition ", "class Adapter", "fee"],
];

/** The text with some stretches replaced, moved or repeated. */
function damaged(text: string): fc.Arbitrary<string> {
  const lines = text.split(/(?<=\n)/);
  const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.constantFrom("", ...PIECES));
  const move = fc.tuple(fc.nat(lines.length), fc.nat(1), fc.constantFrom("", ...lines));
  return fc
    .tuple(fc.array(move, { maxLength: 3 }), fc.array(edit, { maxLength: 3 }))
    .map(([moves, edits]) =>
      edits.reduce(
        (all, [at, length, piece]) => all.slice(0, at) + piece + all.slice(at + length),
        moves.reduce((all, [at, length, line]) => all.toSpliced(at, length, line), lines).join(""),
      ),
    );
}

function replies(text: string): fc.Arbitrary<{ text: string; isCut: boolean }> {
  const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 60 }).map((pieces) => pieces.join(""));
  return fc.record({ text: fc.oneof(damaged(text), damaged(text), soup), isCut: fc.boolean() });
}

const race = builtInRace("channel");
const model = modelOf(race.netText);
const paper = buildScenario(model, race.scripts[0]);

const SUITE = `Here:
\`\`\`python
import pytest
from your_module import fee
from unittest.mock import patch

def fee(days):
    return days

@pytest.mark.asyncio
async def test_late():
    import math
    assert fee(3) == 3

class TestFee:
    def setup_method(self): self.days = 1
    @patch("your_module.fee")
    def test_early(self, mock):
        """Path 2"""
        with pytest.raises(ValueError):
            fee(self.days)
\`\`\`
`;

test("any reply gives tests that Python compiles, or none", async () => {
  const module = parse("def fee(days):\n    return days\n");
  const reader = {
    parse,
    subject: { module, focal: module.functions[0], moduleName: "fees" },
    trim: async (text: string) => (await sandbox.request("trim", { text })).text,
  };
  const property = fc.asyncProperty(replies(SUITE), fc.boolean(), async (reply, isOne) => {
    const expectation = {
      name: "test_fee",
      docstring: isOne ? ["Path 1"] : undefined,
      earlier: [],
      present: [],
    };
    for (const { source, support } of (await readReply(reader, reply, expectation)).candidates) {
      const text = [...support.map((each) => each.source), source].join("\n");
      expect(await sandbox.request("check", { text }), text).toEqual({ problem: null });
    }
  });
  await fc.assert(property, fuzzOptions(80, 1));
});

test("no damage to a scenario's test makes a right subject fail", async () => {
  const rig = pythonRig(sandbox, model, race.binding);
  const seen = new Set<string>();
  const property = fc.asyncProperty(replies(`${rightPythonTest(model, paper)}\n`), async (reply) => {
    const { refusal, run } = await examine(rig, model, paper, readPythonTest(reply, []));
    seen.add(refusal?.fault ?? run.verdict.kind);
    // The guards must suffice, without the adapter's second opinion.
    expect(refusal?.message ?? "").not.toContain("straight from the adapter");
  });
  await fc.assert(property, fuzzOptions(100, 1));
  expect([...seen].sort()).toEqual([
    "crashed",
    "doubled",
    "invented",
    "missing",
    "pass",
    "relaxed",
    "weakened",
  ]);
});

test("the readers of Rust and of drafts add nothing of their own to a reply", () => {
  const rust =
    'fn scenario(run: &mut Run, adapter: &Api) {\n    run.expect(1, ["ok"]);\n    run.call(1, adapter.close());\n}\n';
  const sample = ["```rust", rust, "```", fixture("races/account.net"), fixture("races/account_adapter.py")];
  const property = fc.property(replies(sample.join("\n")), (reply) => {
    const body = readRustTest(reply, []).split("{").slice(1).join("{");
    const said = new Set(reply.text);
    for (const text of [body, ...Object.values(readDraft(reply, []))])
      expect([...text].filter((each) => !said.has(each) && !"\n }".includes(each))).toEqual([]);
  });
  fc.assert(property, fuzzOptions(400, 1));
});

// A model that is stuck repeats itself. A reader that is quadratic in this would run out of time.
test.each([
  ..."`~ \n\"'#({a",
  "<think>",
  "```\n```\n",
  ": ```",
  '\\"',
  "fn a(){}",
  "def a():\n",
  "with ",
  "from ",
])("%j can be repeated to 100 kB", (piece) => {
  for (const opening of ["", "```\n", "def scenario(run):\n  run.call(", "fn scenario(run) { run.call("]) {
    const reply = { text: opening + piece.repeat(100_000 / piece.length), isCut: true };
    const read = [readPythonTest(reply, []), readRustTest(reply, []), readDraft(reply, []).net];
    expect([...read, ...blocksOf(reply.text, true, [])].join("").length).toBeLessThan(reply.text.length * 20);
  }
});
