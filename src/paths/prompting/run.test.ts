import { afterAll, describe, expect, it } from "vitest";
import { analysisOf, parse, projectOf, sandbox } from "../../../test/core";
import { startZ3 } from "../../cli/assets";
import type { Exchange } from "../../llm/exchange";
import { type Llm, LlmError } from "../../llm/llm";
import { tableAsCsv } from "../experiment/csv";
import { rowsOf } from "../experiment/metrics";
import { changedSince, newExperiment, slotsLeft } from "../experiment/plan";
import { runExperiment } from "../experiment/run";
import { generateTests } from "../generate/generate";
import type { Generation } from "../generate/job";
import { judge, statusOf } from "../run/verdicts";
import { previewsOf } from "./by-hand";
import { STRATEGIES, type Strategy } from "./strategies";

const z3 = startZ3();
afterAll(() => z3.close());

const FEES = `RATE = 2


def fee(days, member):
    if days <= 0:
        return 0
    if member:
        return 1
    return RATE * days
`;
const test = (body: string) => `\`\`\`python\ndef test_it():\n    ${body.replaceAll("\n", "\n    ")}\n\`\`\``;
const [FIRST, SECOND, THIRD] = [
  test("assert fee(0, True) == 0"),
  test("assert fee(3, True) == 1"),
  test("assert fee(4, False) == 8"),
];

function scripted(replies: (string | LlmError)[]): Llm & { prompts: string[] } {
  const prompts: string[] = [];
  return {
    prompts,
    async complete(prompt) {
      const text = replies[prompts.push(prompt) - 1] ?? "";
      if (text instanceof LlmError) throw text;
      return { text, reasoning: "", isCut: false, tokens: { input: 100, output: 10 } };
    },
  };
}

async function generate(
  strategy: Strategy,
  replies: (string | LlmError)[],
  { source = FEES, text = "", ...more }: Partial<Generation> & { source?: string; text?: string } = {},
) {
  const analysis = analysisOf(source);
  const model = scripted(replies);
  const exchanges = new Map<string, Exchange>();
  const notes: string[] = [];
  const tested = await generateTests({
    sandbox,
    parse,
    project: projectOf({ "fees.py": source }),
    module: analysis.module,
    analyses: [analysis],
    tests: {
      path: "test_fees.py",
      read: () => text,
      write: (changed) => {
        text = changed;
      },
    },
    llm: { model, strategy, onExchange: (exchange) => exchanges.set(exchange.title, exchange) },
    useSolver: false,
    seconds: 2,
    seed: 0,
    onNote: (note) => notes.push(note),
    ...more,
  });
  const verdicts = judge(analysis, tested.run, parse(text), tested.proofs);
  return {
    ...tested,
    exchanges,
    verdicts,
    prompts: model.prompts,
    notes: notes.join("\n"),
    statuses: analysis.paths.map((path) => statusOf(verdicts, path)),
    outcomes: tested.run.tests.map(({ outcome }) => outcome),
  };
}

describe("the paper's strategies", () => {
  it.each(STRATEGIES)(
    "%s begins with the prompt that is previewed, and sends only what it should",
    async (strategy) => {
      const { prompts } = await generate(strategy, []);
      const [preview] = previewsOf(
        { parse, analysis: analysisOf(FEES), project: projectOf({ "fees.py": FEES }) },
        strategy,
        "",
      );
      expect(prompts[0]).toBe(preview?.exchange.prompt);
      const holds = (text: string) => prompts.every((prompt) => prompt.includes(text));
      expect([prompts.length, holds("RATE = 2"), holds("where: ")]).toEqual(
        {
          baseline: [1, false, false],
          intent: [2, false, false],
          context: [1, true, false],
          constraints: [3, false, true],
          symprompt: [3, true, true],
          described: [1, true, false],
          repair: [9, true, true],
        }[strategy],
      );
    },
  );

  it("symprompt shows earlier tests, right or wrong, and never what came of them", async () => {
    const broken = `import numpy\n${"def test_it():\n    assert fee(numpy.e, True) == 1"}`;
    const { prompts, outcomes, notes } = await generate("symprompt", [
      test("assert fee(5, True) == 99"),
      broken,
      THIRD,
    ]);
    expect(prompts[2]).toMatch(/fee\(5, True\) == 99[\s\S]*numpy\.e[\s\S]*def test_fee_path_3/);
    expect(prompts.join()).not.toMatch(/failed|days = 5|missing/i);
    // The test that cannot be imported would have stopped the other two.
    expect(outcomes).toEqual(["failed", "passed"]);
    expect(notes).toMatch(/Left out the test for path 2.*numpy/);
  });

  it("intent puts the description into the second prompt, and keeps all of a suite", async () => {
    const { prompts, statuses } = await generate("intent", [
      "<think>Hm.</think>It charges.",
      `${FIRST}\nAnd:\n${SECOND}`,
    ]);
    expect(prompts[1]).toMatch(/meant to do:\n\nIt charges\./);
    expect(statuses).toEqual(["followed", "followed", "missed"]);
  });

  it("described puts each of the LLM's descriptions into a docstring", async () => {
    const { prompts, text } = await generate("described", ["1. Not late\n2. A late member", FIRST, SECOND]);
    expect(prompts[2]).toMatch(/fee\(0, True\)[\s\S]*Testcase for fee\(days, member\)\n +A late member/);
    expect(text).toContain('def test_fee_case_2():\n    """A late member"""');
  });

  it("never counts a mock or a redefinition as a call", async () => {
    const patched = test(
      'from unittest.mock import patch\nimport fees\nwith patch("fees.fee", return_value=0):\n    assert fees.fee(0, True) == 0',
    );
    const local = test("def fee(days, member):\n    return 1\nassert fee(3, True) == 1");
    const { verdicts, notes } = await generate("symprompt", [
      patched,
      local,
      `def fee(a, b):\n    return 8\n${"def test_it():\n    assert fee(4, False) == 8"}`,
    ]);
    expect(verdicts.tests.map(({ test, callsFocal }) => [test.outcome, callsFocal])).toEqual([
      ["passed", false],
      ["passed", false],
    ]);
    expect(notes).toContain("defines its own fee");
  });

  it("writes tests untried for a file that cannot be imported here, and then says so", async () => {
    let text = "";
    const tests = {
      path: "test_fees.py",
      read: () => text,
      write: (changed: string) => {
        text = changed;
      },
    };
    const generated = generate("repair", [FIRST, SECOND, THIRD], {
      source: `import tariffs\n${FEES}`,
      tests,
    });
    await expect(generated).rejects.toThrow("'tariffs' is missing");
    expect(text.match(/^def test_\w+/gm)).toHaveLength(3);
  });
});

describe("repair", () => {
  it("tells where a test left its path and with what values, or what failed", async () => {
    const { prompts, statuses, outcomes } = await generate("repair", [
      FIRST,
      test("assert fee(-2, True) == 1"),
      SECOND,
      test("assert fee(4) == 8"),
      THIRD,
    ]);
    expect(prompts[2]).toMatch(
      /`days <= 0` must be false\n- `member` must be true[\s\S]*- `fee\(-2, True\)`[\s\S]*at `if days <= 0:`: the path needs `not \(days <= 0\)`.*days = -2/,
    );
    expect(prompts[4]).toMatch(/TypeError.*'member'/);
    expect([prompts.length, statuses, outcomes]).toEqual([
      5,
      Array(3).fill("followed"),
      Array(3).fill("passed"),
    ]);
  });

  it("takes the calls that follow missed paths from a list of inputs, and expects what they give", async () => {
    const calls = test(
      "fee(-1, True)\nfee(None, 1)\ndays = 4\nresult = fee(days, False)\nprint(fee(2, True))",
    );
    const { prompts, statuses, text } = await generate("repair", [FIRST, FIRST, calls]);
    expect([prompts.length, statuses]).toEqual([3, Array(3).fill("followed")]);
    expect(prompts[2]).not.toContain("def test_fee_path_1");
    expect(text).toMatch(
      /days = 4\n {4}assert fee\(2, True\) == 1\n[\s\S]*days = 4\n {4}assert fee\(days, False\) == 8\n/,
    );
    expect(text).not.toContain("Possible bug");
  });

  it("expects an exception or an object's state from the run, and flags what the LLM expected otherwise", async () => {
    const source = `def fee(days):
    if days > 9:
        raise Late
    return Bill(days)
class Late(Exception):
    pass
class Bill:
    def __init__(self, days):
        self.days, self._key = days, 1
`;
    const replies = [test("with pytest.raises(ValueError):\n    fee(10)"), test("assert fee(3).total == 6")];
    const { text, outcomes, verdicts } = await generate("repair", replies, { source });
    expect(outcomes).toEqual(["passed", "passed"]);
    expect(text).toContain("with pytest.raises(Late):\n        fee(10)");
    expect(text).toContain(
      'result = fee(3)\n    assert type(result).__name__ == "Bill"\n    assert result.days == 3\n',
    );
    expect(verdicts.tests[1]?.possibleBug).toContain("failed with AttributeError");
  });

  it("isolates a call that the reply's own test never got as far as", async () => {
    const source =
      "import os\ndef fee(name):\n    if not name:\n        raise ValueError\n    os.makedirs(name, exist_ok=True)\n    return 1\n";
    const { text, statuses } = await generate(
      "repair",
      [test("assert fee('') == 0"), test("fee('')\nfee('bills')")],
      { source },
    );
    expect(statuses).toEqual(["followed", "followed"]);
    expect(text).toMatch(/@pytest.mark.usefixtures\(.*\)\ndef test_fee_path_2/);
  });

  it("runs a generator that is only called, or looped over", async () => {
    const source = "def fee(days):\n    if days:\n        yield days\n";
    const replies = [test("for each in fee(0):\n    assert each"), test("fee(2)")];
    const { text, statuses } = await generate("repair", replies, { source });
    expect(statuses).toEqual(["followed", "followed"]);
    expect(text).toContain("assert list(fee(2)) == [2]");
  });

  it("tells of a missing fixture, and completes a test that asserts nothing", async () => {
    const replies = [FIRST.replace("()", "(mocker)"), test("fee(0, True)")];
    const { prompts, text } = await generate("repair", replies, {
      source: "def fee(days, member):\n    return 0\n",
    });
    expect(prompts[1]).toContain("fixture 'mocker' not found");
    expect([prompts.length, text]).toEqual([2, expect.stringContaining("assert fee(0, True) == 0")]);
  });

  it("corrects a wrong expected value from the run, without asking, and flags it", async () => {
    const inClass =
      "import unittest\nclass TestFee(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(7, fee(3, True))";
    const replies = [
      test("assert fee(0, True)"),
      inClass,
      test("expected = 9\nresult = fee(4, False)\nassert result == expected, f'not {expected}'"),
    ];
    const { text, outcomes, verdicts, notes, prompts } = await generate("repair", replies);
    expect([prompts.length, outcomes]).toEqual([3, Array(3).fill("passed")]);
    expect(text).toMatch(/assert fee\(0, True\) == 0[\s\S]*assertEqual\(1, fee[\s\S]*expected = 8\n/);
    expect(verdicts.tests[2]?.possibleBug).toContain("the LLM expected fee(4, False) to be 9, and it is 8");
    expect(notes).toContain("check which is right");
  });

  it("writes a corrected value as source, and leaves an input alone", async () => {
    const source = "import decimal\ndef fee(x):\n    return x / 3, {'b': decimal.Decimal(x), 'a': None}\n";
    const { text, outcomes } = await generate(
      "repair",
      [test("x = 1\na, b = fee(x)\nassert a == x\nassert b == {}\nassert b['a'] == 0")],
      { source },
    );
    expect(outcomes).toEqual(["passed"]);
    expect(text).toContain(
      'x = 1\n    a, b = fee(x)\n    assert a == pytest.approx(0.333333333)\n    assert b == {"b": Decimal("1"), "a": None}\n    assert b[\'a\'] is None',
    );
  });

  it("keeps a stray test for the path that it follows, and gives up after two retries", async () => {
    const { prompts, statuses, text, notes } = await generate("repair", [
      THIRD,
      FIRST,
      ...[1, 2, 3, 4].map((member) => test(`assert fee(None, ${member})`)),
    ]);
    expect([prompts.length, statuses]).toEqual([5, ["followed", "missed", "followed"]]);
    expect(text).toMatch(/def test_fee_path_3\(\):\n.*Path 3.*\n.*fee\(4, False\)/);
    expect(text).not.toContain("None");
    expect(notes).toContain("Left out the test for path 2");
  });

  it("names a private method as a test must, and gives up on a model that repeats itself", async () => {
    const source = "class _Desk:\n    def __fee(self):\n        return 0\n";
    const { prompts } = await generate("repair", Array(3).fill(test("assert _Desk().__fee() == 0")), {
      source,
    });
    expect(prompts).toEqual([expect.anything(), expect.stringContaining("call it as _Desk__fee.")]);
  });

  it("does not retry a path that is proved infeasible", async () => {
    const source = "def fee(x: int):\n    if x > 5 and x < 3:\n        return 1\n    return 0\n";
    const { prompts, statuses } = await generate("repair", [test("assert fee(4) == 1")], { source, z3 });
    expect([prompts.length, statuses]).toEqual([1, ["infeasible", "followed"]]);
  });
});

describe("a second generation", () => {
  it.each([false, true])("keeps each test whose reply is empty (rewriting: %s)", async (rewrite) => {
    const { text } = await generate("symprompt", [FIRST, SECOND, THIRD]);
    const again = await generate("symprompt", [test("assert fee(-1, True) == 0"), "", ""], { text, rewrite });
    expect([again.prompts.length, again.outcomes]).toEqual([rewrite ? 3 : 0, Array(3).fill("passed")]);
    expect(again.text === text).toBe(!rewrite);
  });

  it("asks only for paths without a passing test, and replaces one that never passed", async () => {
    const { text } = await generate("symprompt", [FIRST, test("assert fee(3, True) == 99")]);
    const again = await generate("symprompt", [SECOND, THIRD], { text });
    expect([again.prompts.length, again.updates, again.outcomes]).toEqual([2, [], Array(3).fill("passed")]);
  });

  it("shows what has changed for the LLM's test, with its own input, and asks nothing", async () => {
    const third = `DAYS = 4\ndef test_it():\n    assert fee(DAYS, False) == 8`;
    const { text } = await generate("symprompt", [FIRST, SECOND, third]);
    const source = FEES.replace("RATE = 2", "RATE = 3");
    const shown = await generate("symprompt", [], { text, source });
    expect([shown.text, shown.prompts]).toEqual([text, []]);
    expect(shown.updates?.[0]?.changes).toMatchObject([
      { after: expect.stringContaining("fee(DAYS, False) == 12") },
    ]);
    const updated = await generate("symprompt", [], { text, source, update: true });
    expect(updated.text.split("# Pathwise")[0]).toBe(text.split("# Pathwise")[0]?.replace("== 8", "== 12"));
  });
});

describe("a fault", () => {
  it("keeps the tests made so far, and those of the last generation that they do not replace", async () => {
    const { text } = await generate("symprompt", [
      FIRST,
      `BIG = 3\n${"def test_it():\n    assert fee(BIG, True) == 1"}`,
    ]);
    const again = await generate(
      "symprompt",
      [test("assert fee(-1, True) == 0"), new LlmError("No credit.")],
      { text, rewrite: true },
    );
    expect([again.fault?.message, again.outcomes]).toEqual(["No credit.", ["passed", "passed"]]);
    expect(again.text).not.toContain("fee(0, True)");
  });

  it("of length is first met by leaving out the earlier tests", async () => {
    const { prompts, fault, statuses } = await generate("symprompt", [
      FIRST,
      new LlmError("Too long.", "length"),
      SECOND,
    ]);
    expect([fault, statuses[1], prompts[2]?.includes("fee(0, True)")]).toEqual([
      undefined,
      "followed",
      false,
    ]);
  });
});

// No search finds the word, and the LLM is wrong about the number.
const GUARDED = `import zlib
def fee(word: str, count: int):
    if zlib.crc32(word.encode()) != 907060870:
        return 0
    if count == 4711:
        return 1
    return 2
`;

it("after the solver, one request for realistic inputs is enough if the solver can go on from them", async () => {
  const inputs = test("fee('world', 2)\nfee('hello', 1)");
  const { prompts, statuses, text } = await generate("repair", [inputs], {
    source: GUARDED,
    useSolver: true,
    seconds: 0.7,
  });
  expect(prompts).toEqual([expect.stringMatching(/`count == 4711` must be true[\s\S]*realistic/)]);
  expect(statuses).toEqual(Array(3).fill("followed"));
  expect(text).toContain("assert fee('hello', 1) == 2");
});

it("after the solver, the LLM gets only what is missed, and its near miss seeds the solver", async () => {
  const near = test("assert fee('hello', 1) == 2");
  const { prompts, statuses, outcomes, notes } = await generate("symprompt", [near, near], {
    source: GUARDED,
    useSolver: true,
    seconds: 0.7,
  });
  expect(prompts.map((prompt) => prompt.match(/last test, (\w+)/)?.[1])).toEqual([
    "test_fee_path_2",
    "test_fee_path_3",
  ]);
  expect(statuses).toEqual(Array(3).fill("followed"));
  expect(outcomes).not.toContain("failed");
  expect(notes).toContain("the solver followed 1 more path");
});

it("the experiment gives the paper's figures, with and without its filter, and goes on after a fault", async () => {
  const files = [{ path: "fees.py", text: FEES }];
  const plan = {
    subjects: [{ file: "fees.py", function: "fee" }],
    strategies: ["solver", "symprompt", "baseline"],
    generations: 2,
  };
  const llm = scripted([
    `${FIRST}\n${test("assert 1")}`,
    ...[FIRST, test("assert fee(9, False) == 1"), "No."],
    new LlmError("Down."),
    "No.",
    ...[FIRST, SECOND, THIRD],
  ]);
  const dependencies = { sandbox, parse, files, llm, seconds: 2 };
  let experiment = newExperiment(plan, "=model", files);
  const carryOut = () =>
    runExperiment(dependencies, experiment, (soFar) => {
      experiment = soFar;
    });
  await expect(carryOut()).rejects.toThrow("Down.");
  expect(slotsLeft(experiment)).toHaveLength(3);
  await carryOut();

  expect(tableAsCsv(experiment).split("\r\n").slice(0, 5)).toEqual([
    "Model,Strategy,Filtered,Suites,Pass@1,FM Call@1,Correct@1,Line,Branch,On path,Tokens",
    "'=model,baseline,no,2,0.5,0.25,0.25,0.2,0.125,,110",
    "'=model,symprompt,no,2,0.6667,0.8333,0.6667,0.9,0.875,0.6667,330",
    "'=model,solver,no,2,1,1,1,1,1,1,0",
    "'=model,baseline,yes,1,1,0.5,0.5,0.4,0.25,,110",
  ]);
  expect(rowsOf(experiment, true).map(({ suites }) => suites)).toEqual([1, 2, 2]);
  expect([changedSince(experiment, files), changedSince(experiment, [])]).toEqual([[], ["fees.py"]]);
});
