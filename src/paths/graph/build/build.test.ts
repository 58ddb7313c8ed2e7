import { describe, expect, test } from "vitest";
import { analysisOf, fixture, parse } from "../../../../test/core";
import { describePath } from "../../path";
import { docstringOf } from "../../syntax/functions";
import { edgesIn, type Graph, likelyPart } from "../types";

/** Which `step` can directly follow which: `^` is the entry, `$` a return and `!` a raise. */
function successions(graph: Graph): Set<string> {
  const found = new Set<string>();
  const seen = new Set<string>();
  const visit = (id: number, before: string) => {
    if (seen.size === seen.add(`${id} ${before}`).size) return;
    const { statements, exit } = graph.nodes[id];
    const letters = statements.flatMap(({ text }) => text.match(/^step\("(\w)"\)$/)?.[1] ?? []);
    let last = before;
    for (const letter of [...letters, ...(exit ? [exit === "return" ? "$" : "!"] : [])]) {
      found.add(last + letter);
      last = letter;
    }
    for (const { to } of graph.outgoing[id]) visit(to, last);
  };
  visit(0, "^");
  return found;
}

describe.each(["constructs.py", "more_constructs.py"])("%s", (file) => {
  const text = fixture(file);
  const stated = parse(text).functions.flatMap((each) => {
    const [, can, never] = docstringOf(each)?.match(/^can: (.*); never: (.*)$/) ?? [];
    return can ? [{ name: each.name, can: can.split(" "), never: never.split(" ") }] : [];
  });

  test("states graphs to check", () => expect(stated.length).toBeGreaterThan(10));

  test.each(stated)(
    "$name has the graph that it states, and paths over every likely edge",
    ({ name, can, never }) => {
      for (const split of [false, true]) {
        const { graph, paths } = analysisOf(text, name, { split });
        const found = successions(graph);
        expect(can.filter((pair) => !found.has(pair))).toEqual([]);
        expect(never.filter((pair) => found.has(pair))).toEqual([]);
        expect(new Set(paths.flatMap(({ edges }) => edges)).size).toBe(edgesIn(likelyPart(graph)).length);
      }
    },
  );
});

const described = (text: string, split = false) =>
  analysisOf(text, undefined, { split }).paths.map(describePath);

test("a path reads as its conditions and its result", () => {
  expect(
    described(
      "def f(xs):\n  if not xs:\n    raise ValueError(1)\n  for x in xs:\n    if (x >  # why\n        1):\n      return x, 1\n",
    ),
  ).toEqual([
    "not xs -> raises ValueError",
    "xs, xs is empty -> None",
    "xs, xs has an item, x > 1 -> x, 1",
    "xs, xs has an item, not (x > 1), xs has no more items -> None",
  ]);
});

test("splitting makes a decision of each operand and conditional expression", () => {
  const text = "def f(a, b, c):\n  if a and not (b or c):\n    return 1 if a > 5 else 2\n";
  expect(described(text)).toHaveLength(2);
  expect(described(text, true)).toEqual([
    "a, b -> None",
    "a, not (b), c -> None",
    "a, not (b), not (c), a > 5 -> 1 if a > 5 else 2",
    "a, not (b), not (c), not (a > 5) -> 1 if a > 5 else 2",
    "not (a) -> None",
  ]);
});

test("a raise goes only to the handlers that can catch its class", () => {
  const text =
    "class Mine(KeyError): pass\ndef f():\n  try:\n    raise Mine()\n  except OSError:\n    return 1\n  except LookupError:\n    return 2\n";
  expect(described(text)).toEqual(["always -> 2"]);
  expect(described(text.replace("class Mine(KeyError): pass", "from errors import Mine"))).toHaveLength(3);
});

test("unreachable code is marked and has no edges", () => {
  const { graph } = analysisOf("def f(x):\n  return 1\n  if x:\n    y = 2\n");
  const dead = graph.nodes.filter(({ unreachable }) => unreachable);
  expect(dead.map(({ statements }) => statements.map(({ line }) => line))).toEqual([[3, 4]]);
  expect(graph.edges.some(({ from, to }) => from === dead[0].id || to === dead[0].id)).toBe(false);
});

test("functions get qualified names, and a repeated one a number", () => {
  const text =
    "class A:\n  @property\n  def x(self): pass\n  @x.setter\n  def x(self, v): pass\nasync def outer():\n  def inner(): pass\n";
  expect(parse(text).functions.map(({ name }) => name)).toEqual(["A.x", "A.x#2", "outer", "outer.inner"]);
});

test.each([
  ["a method without its class", "    def f(self):\n        if self.a:\n            return 1\n"],
  ["a type parameter's default", "def f[T = int, U = (1, 2)](a: T):\n    if a:\n        return 1\n"],
  ["a continuation line left of its block", "def f(a):\n    if (a.  # c\n b):\n        return 1\n"],
])("%s is understood", (_, text) => {
  expect(analysisOf(text).paths.map(({ result }) => result?.text)).toEqual(["1", "None"]);
});

test.each([
  ["def f(x):\n    if x\n        return 1\n", 2],
  ["def f(x):\n    y = 1\n    if x:\n", 3],
  ["def g(): pass\n\ndef f(x):\n    return x +* 2)\n", 4],
])("a syntax error in %j is placed", (text, line) => {
  expect(parse(text).problem?.line).toBe(line);
});
