import { afterAll, expect, test } from "vitest";
import { analysisOf, parse, runOn } from "../../../../test/core";
import { startZ3 } from "../../../cli/assets";
import { locateCode } from "../../graph/code";
import { describeAssumptions } from "../../run/explain";
import { judge, statusOf } from "../../run/verdicts";
import { matcherFor } from "../../trace/matcher";
import { proveMissed } from "../prover";
import { refuteByEmptiness } from "./refute";

const z3 = startZ3();
afterAll(() => z3.close());

/** In a body, `;` separates lines. */
const inFunction = (body: string, parameters = "xs, self") =>
  `def f(${parameters}):\n${body
    .split(";")
    .map((line) => ` ${line}\n`)
    .join("")}`;

function refuted(text: string): Set<string> {
  const analysis = analysisOf(text, "f", { criterion: "all" });
  const { graph, paths } = analysis;
  const found = paths.map(({ edges }) =>
    refuteByEmptiness(analysis, locateCode(analysis), edges, matcherFor(graph, edges).detours),
  );
  return new Set(found.flatMap((facts) => facts?.map((fact) => fact.text).join(" / ") ?? []));
}

test.each([
  ["if xs:; for x in xs: pass", ["xs / xs is empty"]],
  [
    "if not xs or self: return;print(xs[0]);g();for x in enumerate(xs): pass",
    ["not (not xs or self) / enumerate(xs) is empty"],
  ],
  [
    "if len(self.a) == 0: return;self.b = 1;for x in sorted(self.a): pass",
    ["not (len(self.a) == 0) / sorted(self.a) is empty"],
  ],
  ["n = len(xs);if 2 > n: return;g(n);for i in range(n): pass", ["not (2 > n) / range(n) is empty"]],
  ["if xs != []:; for k in xs.items(): pass", ["xs != [] / xs.items() is empty"]],
  ["for x in xs: g(x);for y in xs: pass", ["xs is empty / xs has an item", "xs has an item / xs is empty"]],
  ["for x in xs: pass;if len(xs) > 1: pass", ["xs is empty / len(xs) > 1"]],
])("%j has a contradiction", (body, expected) => {
  expect(refuted(inFunction(body))).toEqual(new Set(expected));
});

test.each([
  "xs.pop()",
  "g(xs)",
  "g(a=[xs])",
  "del xs[0]",
  "xs[:] = []",
  "xs[:], a = [], 1",
  "xs = xs[1:]",
  "xs *= 0",
  "ys.clear()",
  "yield",
  "while True:; xs.pop(); if g(): break",
  "with g() as xs: pass",
  "if (xs := g()): return",
  "[xs.pop() for _ in range(2)]",
])("after %j, the list may be empty", (change) => {
  const found = refuted(inFunction(`ys = xs;if not xs: return;${change};for x in xs: pass`));
  expect([...found].filter((each) => each.startsWith("xs / "))).toEqual([]);
});

test.each([
  ["if xs or self:; for x in xs: pass"],
  ["if len(xs) < 2:; for x in xs: pass"],
  ["if xs:; for x in xs[1:]: pass"],
  ["if xs:; for i in range(1, len(xs)): pass"],
  ["if xs:; for i in range(len(xs), 0): pass"],
  ["if self.a:; self.reset(); for x in self.a: pass"],
  ["if self.a:; self.a = []; for x in self.a: pass"],
  ["if QUEUE:; g(); for x in QUEUE: pass"],
  ["def g(): xs.clear();if xs:; g(); for x in xs: pass"],
  ["xs = filter(None, xs);if xs:; for x in xs: pass"],
  ["if xs:; for x in xs: pass", "xs: Iterable[int]"],
])("%j has none", (body, parameters = undefined) => {
  expect(refuted(inFunction(body, parameters))).toEqual(new Set());
});

const TOTAL = inFunction("if xs:; for x in xs: print(x)", "xs");

async function verdictsOn(calls: string, criterion = "minimal") {
  const tests = `from subject import f\ndef test_f():\n    ${calls}\n`;
  const [analysis, run] = [analysisOf(TOTAL, "f", { criterion }), await runOn(TOTAL, tests)];
  return judge(
    analysis,
    run,
    parse(tests),
    await proveMissed(z3, [analysis], run, parse(tests), { seconds: 60 }),
  );
}

test("the path gets its reason and its assumption, and an iterator outranks them", async () => {
  const verdicts = await verdictsOn("f([]), f([1])");
  expect(verdicts.paths.map((path) => statusOf(verdicts, path))).toEqual([
    "infeasible",
    "followed",
    "followed",
  ]);
  const proof = verdicts.proofs.get(1);
  expect(proof.reasons.map(({ line, text }) => `${line} ${text}`)).toEqual(["2 xs", "3 xs is empty"]);
  expect(describeAssumptions(proof)).toMatch(/^Assuming xs is a collection, not an iterator/);
  const other = await verdictsOn("f([]), f([1]), f(iter([]))");
  expect(statusOf(other, other.paths[0])).toBe("followed");
});

test("so does the pair of edges", async () => {
  const { requirements } = await verdictsOn("f([]), f([1, 2])", "edge-pair");
  const proved = requirements.flatMap(({ proofs }) =>
    proofs.map(({ reasons }) => reasons.map(({ text }) => text)),
  );
  expect(proved).toEqual([["xs", "xs is empty"]]);
});
