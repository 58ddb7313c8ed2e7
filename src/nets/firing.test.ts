import fc from "fast-check";
import { expect, test } from "vitest";
import { checkNet, requireChecked } from "./check";
import { whyDisabled } from "./explain";
import { enabledSteps, fire, replay } from "./firing";
import { describeMarking, withInitialMarking } from "./marking";
import { describeStep, NetError } from "./net";
import { netOf, randomRun, smallNets } from "./nets.fixture";
import { renameInInvariant } from "./rename";
import { locate, parseNet } from "./text/parse";

/** Each enabled binding of `t`, with the marking that it leads to. */
function outcomes(text) {
  const net = netOf(text);
  return enabledSteps(net, net.initial, "t").map(
    (step) => `${describeStep(step)} ${describeMarking(net, fire(net, net.initial, step).marking)}`,
  );
}

test.each([
  ["weights", "place a = 3; place b; transition t; input a: 2; output b: 3", ["t a, b: 3"]],
  ["a read beside an input", "place a = 2; transition t; read a: 2; input a", ["t a"]],
  ["a reset before the output", "place a = 5; transition t; output a: 2; reset a; input a", ["t a: 2"]],
  ["a capacity, after the firing", "place a = 2; capacity 2; transition t; input a; output a", ["t a: 2"]],
  ["an inhibitor's threshold", "place a = 1; transition t; inhibitor a: 2", ["t a"]],
  [
    "equal tokens",
    "place a: int = 2 of 1, 2; transition t; input a: x, y; guard x <= y",
    ["t(x=1, y=1) a: {2}", "t(x=1, y=2) a: {1}"],
  ],
  [
    "any token",
    "place a: str = 'x', 'y'; transition t; input a",
    ['t(_1="x") a: {"y"}', 't(_1="y") a: {"x"}'],
  ],
  [
    "a repeated variable",
    "place a: tuple[int, int] = (1, 2), (3, 3); transition t; input a: (x, x)",
    ["t(x=3) a: {(1, 2)}"],
  ],
  [
    "a part that waits for its variable",
    "place a: tuple[int, int] = (1, 2), (3, 2); transition t; input a: (x + 1, x)",
    ["t(x=2) a: {(1, 2)}"],
  ],
  [
    "a list",
    "place q: list[int] = [1], [1, 2], [1, 2, 3]; transition t; input q: [a, *m, z]; reset q; output q: m",
    ["t(a=1, m=[], z=2) q: {[]}", "t(a=1, m=[2], z=3) q: {[2]}"],
  ],
  [
    "a choice from a token",
    "place q: list[int] = [4, 5, 4]; transition t; with rest = without(q, [w]), w in q; input q: q; output q: rest",
    ["t(q=[4, 5, 4], w=4, rest=[5, 4]) q: {[5, 4]}", "t(q=[4, 5, 4], w=5, rest=[4, 4]) q: {[4, 4]}"],
  ],
  [
    "a weight from a token",
    "place n: int = 1, 5; place a = 3; transition t; read n: k; input a: k",
    ["t(k=1) n: {1, 5}, a: 2"],
  ],
  [
    "patterns that inhibit and reset",
    "place a: int = 1, 2; place b: tuple[int, bool] = (1, True), (3, False); transition t; input a: x; inhibitor b: (x, _); reset b: (_, False)",
    ["t(x=2) a: {1}, b: {(1, True)}"],
  ],
  [
    "members that share a name",
    "enum A = on, off; enum B = off, lost; place a: A = A.off; transition t; input a: x; output a: succ(x)",
    ["t(x=A.off) a: {on}"],
  ],
  [
    "fresh identities",
    "identity Id; place a: list[Id] = [Id(1), Id(3)]; transition t; with x = fresh(Id), y = fresh(Id); input a; output a: [x, y]",
    ["t(x=Id(2), y=Id(4), _1=[Id(1), Id(3)]) a: {[Id(2), Id(4)]}"],
  ],
])("%s", (_, text, expected) => {
  expect(outcomes(text)).toEqual(expected);
});

test("a step may name any unused identity, and no other", () => {
  const net = netOf("identity Id; place a: Id = Id(2); transition t; with x = fresh(Id); output a: x");
  const moves = (x) => fire(net, net.initial, { transition: "t", binding: { x } })?.moves;
  expect(moves("Id(7)")).toEqual([{ kind: "output", place: "a", tokens: [{ text: "Id(7)", count: 1 }] }]);
  expect(moves("Id(2)")).toBeUndefined();
  expect(replay(net, [{ transition: "t" }, { transition: "gone" }, { transition: "t" }])).toHaveLength(1);
});

test.each([
  [
    "place a = 1; place b; place c = 1; transition t; input a: 2; read b; inhibitor c",
    ["a has 1 token, and 2 are needed.", "b has no tokens.", "c has 1 token, and must be empty."],
  ],
  ["place a = 2; capacity 2; transition t; output a", ["a would hold 3 tokens, and its capacity is 2."]],
  [
    "place a: int; place b: int; transition t; input a: x; input b: y",
    ["a has no tokens.", "b has no tokens."],
  ],
  [
    "place a: int = 1; place b: int = 1; transition t; input a: x; input b: x + 1",
    ["b has no token 2 when x = 1."],
  ],
  [
    "place a: int = 0, 4; transition t; input a: x; guard x > 0 and x % 2 == 1",
    ["The guard x % 2 == 1 is false when x = 4."],
  ],
  [
    "place q: list[int] = []; transition t; input q: q; output q: [q[0]]",
    ["The arc to q fails when q = []: there is no item at index 0."],
  ],
  [
    "place a: range(2) = 1; transition t; input a: x; output a: x + 1",
    ["The arc to a fails when x = 1: 2 is not in range(2)."],
  ],
  [
    "place a: int = 1; place b: int = 1; transition t; input a: x; inhibitor b: x",
    ["b holds 1, and must not when x = 1."],
  ],
])("why %s is disabled", (text, messages) => {
  const net = netOf(text);
  expect(whyDisabled(net, net.initial, "t").map(({ message }) => message)).toEqual(messages);
});

test("along a random run, a transition has a reason exactly when it is disabled, and any marking can be made the first", () => {
  fc.assert(
    fc.property(smallNets, fc.integer(), (source, seed) => {
      const net = requireChecked(source);
      const run = randomRun(net, seed, 6);
      expect(randomRun(net, seed, 6)).toEqual(run);
      const firings = replay(net, run);
      expect(firings).toHaveLength(run.length);
      const marking = firings.at(-1)?.marking ?? net.initial;
      for (const { name } of net.transitions)
        expect(whyDisabled(net, marking, name).length > 0).toBe(
          enabledSteps(net, marking, name).length === 0,
        );
      expect(requireChecked(withInitialMarking(net, marking)).initial).toEqual(marking);
    }),
    { seed: 9, numRuns: 300 },
  );
});

test("random runs differ by seed, and favour no transition", () => {
  const net = netOf("transition t; transition u; with x in range(50)");
  const [first, second] = [1, 2].map((seed) => randomRun(net, seed, 400));
  expect(first).not.toEqual(second);
  expect(Math.abs(first.filter(({ transition }) => transition === "t").length - 200)).toBeLessThan(40);
});

test("a search for bindings that would run away is stopped, and names its place", () => {
  const net = netOf("place a: int = *range(999); transition t; read a: x, y, z; guard x + y + z < 0");
  expect(() => enabledSteps(net, net.initial, "t")).toThrow(NetError);
  expect(() => enabledSteps(net, net.initial, "t")).toThrow(/^In .* t: This would run away/);
});

test.each([
  ["place p: float", "float", "float is not defined"],
  ["place p: Task", "Task", "Task is not defined. Use int, bool or str, or declare it with identity"],
  ["identity Task; place p: task", "task", "task is not defined. Did you mean Task?"],
  ["place p: list", "list", "This is not a type"],
  ["place p: int = 1, 'a'", "'a'", "Expected int, not str"],
  ["place p: int = [1, 2]", "[1, 2]", "Put * before a list"],
  ["place p: tuple[int, int] = 1, 2", "1", "needs its brackets"],
  ["place p: range(3) = 3", "3", "3 is not in range(3)"],
  ["place p = -1", "-1", "cannot be -1 tokens"],
  ["place p = 1, 2", "1, 2", "give it a type"],
  ["place p = 3; capacity 2", "3", "the capacity is 2"],
  ["place p: int = *int", "int", "no end to the values"],
  ["enum E = a, b, a", "a", "taken already"],
  ["enum E = a; const a = 1", "a", "taken already"],
  ["const A = B; const B = 1", "B", "B is not defined"],
  ["place p: int; transition t; output p: y; guard y > 0", "y", "Nothing gives y a value"],
  ["place p: int; transition t; output p", "p", "Say which token goes to p"],
  ["place p: int; transition t; input p: (a, b); output p: a", "(a, b)", "does not have the shape of int"],
  ["place p: int; place s: str; transition t; input p: x; input s: x", "x", "Expected str, not int"],
  ["place p: int; transition t; output p: _", "_", "only in an arc's pattern"],
  ["place p; transition t; reset p: 2", "2", "has no weight"],
  ["place p; transition t; guard p > 0", "p", "guard cannot look at a place"],
  ["transition t; with b = b + 1", "b", "Nothing gives b a value"],
  ["transition t; with a = fresh(int)", "fresh(int)", "identity Sender"],
  ["identity I; place p: I; transition t; input p: x, y; guard x < y", "x < y", "no order"],
  ["identity I; place p: I; transition t; output p: I(1)", "I(1)", "Use fresh(I)"],
  ["enum E = a; place p: E; transition t; input p: x; guard x", "x", "neither true nor false"],
  ["place p; invariant: len(p) > 0", "len(p)", "its count already"],
])("the mistake in %s", (source, marked, message) => {
  const lines = source.split(";");
  const parsed = parseNet(lines.join("\n"));
  const { problems, checked } = checkNet(parsed.net);
  const found = problems.map((problem) => locate(parsed, problem));
  expect(
    found.map((each) => [lines[each.line - 1].slice(each.column - 1, each.endColumn - 1), each.message]),
  ).toEqual([[marked, expect.stringContaining(message)]]);
  expect(checked !== undefined).toBe(source.includes("invariant"));
});

test.each([
  ["a + ab < len([a for a in b]) + tokens('a')", "c", "c + ab < len([a for a in b]) + c"],
  ["a > 0", "two words", 'tokens("two words") > 0'],
  ["all(c < a for c in b)", "c", 'all(c < tokens("c") for c in b)'],
  ["a +", "c", "a +"],
])("renaming a in %s", (condition, name, expected) => {
  expect(renameInInvariant(condition, "a", name)).toBe(expected);
});
