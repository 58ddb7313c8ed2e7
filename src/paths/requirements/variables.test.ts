import { expect, test } from "vitest";
import { analysisOf, fixture, parse } from "../../../test/core";
import { analyse } from "../analysis";
import { CRITERIA } from "../criteria/names";
import { describeRequirement } from "./describe";

/** Each pair as `name definition>use`, by line. */
function pairsOf(source: string, split = false): string {
  const { requirements } = analysisOf(source, undefined, { criterion: "all-uses", split });
  const pairs = requirements.map(
    ({ detail }) => `${detail.variable} ${detail.definition.line}>${detail.use.line}`,
  );
  return [...new Set(pairs)].sort().join(", ");
}

test.each([
  ["a use after a definition in its node is local", "x = a\nreturn x", "a 1>2"],
  ["a later definition kills an earlier one", "x = 1\nif a:\n  x = 2\nreturn x", "a 1>3, x 2>5, x 4>5"],
  ["+= uses and defines", "while b:\n  a += 1\nreturn a", "a 1>3, a 1>4, a 3>3, a 3>4, b 1>2"],
  ["a for reads its iterable once", "for x in a:\n  a = x\nreturn b", "a 1>2, b 1>4, x 2>3"],
  ["a for that is done binds nothing", "for b in a:\n  pass\nreturn b", "a 1>2, b 1>4, b 2>4"],
  ["a statement that raises binds nothing", "try:\n  a = g()\nexcept E as b:\n  return a", "a 1>5"],
  [
    "attributes, keywords and items define nothing",
    "if b:\n  a.b = g(b=1)\n  a[0] = 1\nreturn a",
    "a 1>3, a 1>5, b 1>2",
  ],
  ["a comprehension has its own names", "return [a + b for a in g()], (lambda b: b)", "b 1>2"],
  ["but not its first iterable", "return {a for a in a}", "a 1>2"],
  ["an f-string reads", "return f'{a:{b}}'", "a 1>2, b 1>2"],
  ["del kills", "if b:\n  del a\nelse:\n  return 1\nreturn a", "b 1>2"],
  [
    "tuples, with, import and def define",
    "(x, *y), z = g()\nwith g() as w:\n  import os.path\ndef h(k=a): return b\nif 0 < 1:\n  return x, y, z, w, os, h",
    "a 1>5, h 5>7, os 4>7, w 3>7, x 2>7, y 2>7, z 2>7",
  ],
  [":= defines", "if (x := a) > 1:\n  return x", "a 1>2, x 2>3"],
  [
    "a case captures",
    "match a:\n  case P(b=x, c=[*y]) | {'k': x, **y} if b:\n    return x, y\n  case b.k as z:\n    return z",
    "a 1>2, b 1>3, b 1>5, x 3>4, y 3>4, z 5>6",
  ],
  ["a bare annotation defines nothing", "a: b\nif g():\n  return a", "a 1>4"],
])("%s", (_, body, pairs) => {
  expect(pairsOf(`def f(a, b):\n  ${body.replaceAll("\n", "\n  ")}`)).toBe(pairs);
});

test("every kind of parameter is defined at the entry", () => {
  expect(pairsOf("def f(a, /, b=z, *c: int, d: int = 1, **e):\n  return a, b, c, d, e, z")).toBe(
    "a 1>2, b 1>2, c 1>2, d 1>2, e 1>2",
  );
});

test("a decision uses a variable on each edge, and split values only where they are evaluated", () => {
  const analysis = analysisOf("def f(a, b, c):\n  return a if b else c", "f", {
    criterion: "all-uses",
    split: true,
  });
  expect(analysis.requirements.map(({ detail, nodes }) => `${detail.variable} ${nodes}`).sort()).toEqual([
    "a 0,1,2",
    "b 0,1,2",
    "b 0,1,3",
    "c 0,1,3",
  ]);
});

test("every construct has requirements under every criterion, each with a key and words of its own", () => {
  for (const module of ["constructs.py", "more_constructs.py"].map((name) => parse(fixture(name)))) {
    for (const [index, focal] of module.functions.entries()) {
      for (const criterion of CRITERIA) {
        const analysis = analyse(module, focal, { criterion, split: index % 2 === 0 });
        const { requirements, paths, caveat } = analysis;
        if (criterion !== "all") expect(caveat).toBeUndefined();
        expect(new Set(requirements.map(({ key }) => key)).size, `${focal.name} ${criterion}`).toBe(
          requirements.length,
        );
        for (const each of requirements)
          expect(describeRequirement(analysis, each)).not.toMatch(/undefined\b.*\]|NaN|^$/);
        const toured = new Set(paths.flatMap(({ id, tours }) => tours ?? id));
        expect(toured.size, `${focal.name} ${criterion}`).toBe(requirements.length);
      }
    }
  }
});

test("keys keep the form that exercises have stored", () => {
  const source = "def f(a, b):\n  while a and b:\n    a -= 1\n  return a";
  const firstKeys = CRITERIA.map((criterion) => analysisOf(source, "f", { criterion }).requirements[0].key);
  expect(firstKeys).toEqual([
    ...Array(3).fill("path 0-1-3"),
    "route 0",
    "route 0-1",
    "route 0-1-2",
    "route 0-1-2",
    "flow a 0:1 to any",
    "flow a 0:1 to 1-2",
    "du-path a 0-1-2",
    "outcome 2:8:2:9 true",
    "value 2:8:2:9 true",
    "row 2:8:2:9 TT",
    "active 2:8:2:9 true",
    "correlated 2:8:2:9",
    ...Array(2).fill("clause 2:8:2:9"),
  ]);
});
