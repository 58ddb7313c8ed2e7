import fc from "fast-check";
import { expect, it } from "vitest";
import { parse, projectOf, sandbox } from "../../../test/core";
import { analyse } from "../analysis";
import { generateTests } from "../generate/generate";
import { carryOver } from "./carry-over";
import { type Generated, generatedIn, revise } from "./test-file";

const SCALE = Number(process.env.PATHWISE_FUZZ ?? 1);
const seed = SCALE > 1 ? Date.now() % 2 ** 31 : 1;

const MINE = [
  "import math\nPI = math.pi",
  "import json",
  "import os, re  # mine",
  "from m import *",
  "# pathwise: a note",
  'NOTE = """\n# pathwise: f 0abcdef\n"""',
  "f = 3; len = 4",
  "@pytest.fixture\ndef scratch():\n    return 1",
  "def test_f():\n    assert True\n    # More to come.",
  "class TestMine:\n    def test_it(self):\n        pass",
];

function testOf(name: string, value: number): Generated {
  const needs = [[], ["import math"], ["import pytest", "@pytest.fixture\ndef scratch():\n    return 0"]][
    value % 3
  ];
  const body = [`len([${name}(${value})])`, `math.isnan(${name}(${value}))`, `${name}(${value}, scratch)`][
    value % 3
  ];
  return {
    names: [`test_${name}`],
    imports: [`from m import ${name}`, ...(needs ?? [])],
    write: (given) => `def ${given}(${value % 3 === 2 ? "scratch" : ""}):\n    assert ${body}`,
  };
}

/** Puts the user's text before a statement, or at the very end. */
function typeInto(text: string, place: number, mine: string): string {
  const starts = [...text.matchAll(/(?<=\n\n\n)\S/g)].map(({ index }) => index);
  const at = starts[place % (starts.length + 1)] ?? text.length;
  return `${text.slice(0, at)}${mine}\n\n\n${text.slice(at)}`;
}

const step = fc.record({
  add: fc.array(fc.tuple(fc.constantFrom("f", "g"), fc.nat(8)), { maxLength: 3 }),
  remove: fc.array(fc.nat(5), { maxLength: 2 }),
  meanwhile: fc.option(fc.tuple(fc.nat(9), fc.constantFrom(...MINE))),
  edits: fc.option(fc.nat(5), { freq: 2 }),
});

it("no revision loses the user's text or a test that it does not name, or leaves invalid Python", () => {
  const project = projectOf({ "m.py": "def f(): ...\ndef g(): ..." });
  const property = fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
    let base = "";
    const mine: string[] = [];
    for (const { add, remove, meanwhile, edits } of steps) {
      const old = generatedIn(parse, base);
      const generated = revise(parse, project, base, {
        add: add.map(([tag, value]) => ({ tag, test: testOf(tag, value) })),
        remove: remove.flatMap((index) => old[index]?.sum ?? []),
      });
      let edited = meanwhile ? typeInto(base, ...meanwhile) : base;
      if (meanwhile) mine.push(...meanwhile[1].split(/(?<=^import math)\n/));
      const chosen = old[edits ?? -1]?.text;
      if (chosen) {
        edited = edited.replace(chosen, `${chosen} and True`);
        mine.push(`${chosen} and True`);
      }
      base = carryOver(parse, project, { base, generated, edited });

      expect(parse(base).problem).toBeUndefined();
      for (const text of mine) expect(base).toContain(text);
      const staying = old.filter(({ text }, index) => !remove.includes(index) && text !== chosen);
      expect(generatedIn(parse, base).map(({ text }) => text)).toEqual(
        expect.arrayContaining(staying.map(({ text }) => text)),
      );
    }
  });
  fc.assert(property, { seed, numRuns: 60 * SCALE });
});

const sourceWith = (value: number, name: string): string =>
  `def ${name}(n: int):\n    if n < 0:\n        return ${value}\n    if n > 9:\n        return 9\n    return n\n`;

const round = fc.record({
  value: fc.nat(1),
  name: fc.constantFrom("clamp", "clamp", "bound"),
  seconds: fc.constantFrom(0.001, 5),
  stopsAt: fc.option(fc.integer({ min: 1, max: 5 })),
});

it("no generation takes a test away, wherever it is stopped and whatever became of the code", async () => {
  const mine = "import math\n\n\ndef test_mine():\n    assert math.pi";
  let text = `${mine}\n`;
  for (const { value, name, seconds, stopsAt } of fc.sample(round, { seed, numRuns: 8 * SCALE })) {
    const module = parse(sourceWith(value, name));
    const old = generatedIn(parse, text).map((test) => test.text);
    // A real stop also kills Python, whose start would be most of this test's time.
    const stopped = new Error("Stopped");
    let steps = 0;
    const onStatus = () => {
      if (++steps === stopsAt) throw stopped;
    };
    const write = (changed: string) => {
      text = changed;
      expect(parse(text).problem).toBeUndefined();
      expect(text).toContain("def test_mine():\n    assert math.pi");
      for (const test of old) expect(text).toContain(test);
    };
    await generateTests({
      ...{ sandbox, parse, module, seconds, seed: steps, useSolver: true },
      project: projectOf({ "m.py": module.text }),
      analyses: module.functions.map((focal) => analyse(module, focal, { criterion: "minimal" })),
      tests: { path: "test_m.py", read: () => text, write },
      onStatus: (status) => status.endsWith("tried") || onStatus(),
    }).catch((error) => expect(error).toBe(stopped));
  }
  expect(generatedIn(parse, text).length).toBeGreaterThanOrEqual(3);
});
