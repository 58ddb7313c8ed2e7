import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { requireChecked } from "../check";
import { brokenInvariants, enabledSteps, replay } from "../firing";
import { countIn, netOf, searchPlainly, smallNets } from "../nets.fixture";
import { parseNet } from "../text/parse";
import { printNet } from "../text/print";
import { explore, startSearch } from "./search";
import { runTo } from "./state-space";

const after = (net, run) => {
  const firings = replay(net, run);
  expect(firings).toHaveLength(run.length);
  return firings.at(-1)?.marking ?? net.initial;
};

/** An idle place of an endless type keeps a net from being unfolded. */
const notUnfolded = (net) => ({ ...net, places: [...net.places, { name: "idle", type: "str" }] });

describe.each([
  ["packed", (net) => net],
  ["general", notUnfolded],
])("the %s search", (_, adapt) => {
  test("agrees with plain firing", { tags: "slow" }, () => {
    const seen = { finite: 0, large: 0, unbounded: 0 };
    fc.assert(
      fc.property(smallNets, (source) => {
        const net = requireChecked(adapt(source));
        const plain = searchPlainly(net, 80);
        const space = explore(net, { maxStates: 400 });
        if (space.unbounded) {
          seen.unbounded++;
          const { prefix, loop, places } = space.unbounded;
          const [once, often] = [1, 6].map((turns) =>
            after(net, [...prefix, ...Array(turns).fill(loop).flat()]),
          );
          expect(places).not.toEqual([]);
          for (const place of places)
            expect(countIn(net, often, place)).toBeGreaterThanOrEqual(countIn(net, once, place) + 5);
        }
        if (!plain) return void expect(space.states > 80 || space.unbounded).toBeTruthy();
        seen.finite++;
        if (plain.found.length > 10) seen.large++;
        const breach = plain.found.find(({ marking }) => brokenInvariants(net, marking).length > 0);
        expect(space).toMatchObject({
          states: plain.found.length,
          edges: plain.edges,
          dead: plain.dead.length,
          complete: true,
          unbounded: undefined,
          deadTransitions: net.transitions.map(({ name }) => name).filter((name) => !plain.fired.has(name)),
          bounds: net.places.map(({ name }) => ({
            place: name,
            max: Math.max(...plain.found.map(({ marking }) => countIn(net, marking, name))),
          })),
          invariants: [{ status: breach ? "broken" : "holds" }],
        });
        expect(space.invariants[0].run?.length).toBe(breach?.depth);
        if (breach) expect(brokenInvariants(net, after(net, space.invariants[0].run))).toEqual([0]);
        expect(space.deadlocks.map(({ run }) => run.length)).toEqual(plain.dead.slice(0, 20));
        for (const { run } of space.deadlocks)
          expect(net.transitions.flatMap(({ name }) => enabledSteps(net, after(net, run), name))).toEqual([]);
        const { graph } = space;
        expect([graph.states.length, graph.edges.length]).toEqual([space.states, space.edges]);
        expect(after(net, runTo(graph, space.states - 1))).toEqual(plain.found.at(-1).marking);
      }),
      { seed: 5, numRuns: 300 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(15);
  });

  const search = (text, options?) => explore(requireChecked(adapt(netOf(text).source)), options);
  const COUNTER = "place a = 9; place b; transition t; input a; output b";

  test("is complete only if it saw every state", () => {
    expect(search(COUNTER, { maxStates: 10 })).toMatchObject({ states: 10, complete: true });
    expect(search(`${COUNTER}; invariant: b < 100`, { maxStates: 9 })).toMatchObject({
      states: 9,
      dead: 0,
      complete: false,
      stopped: "states",
      invariants: [{ status: "unknown" }],
    });
    expect(search(COUNTER.replace("9", "100000"), { maxBytes: 50_000 })).toMatchObject({
      complete: false,
      stopped: "memory",
    });
  });

  test("counts past 32 bits, and stops at 53", () => {
    const piling = (weight) => `place a = 5; place b; transition t; input a; output b: ${weight}`;
    for (const weight of [10 ** 9, 2 ** 32])
      expect(search(piling(weight)).bounds[1]).toEqual({ place: "b", max: 5 * weight });
    expect(search(piling(2 ** 52))).toMatchObject({
      complete: false,
      error: {
        message: expect.stringContaining("more tokens than can be counted"),
        run: [{ transition: "t" }],
      },
    });
  });

  test("does not take growth for unboundedness if something ends it", () => {
    const growing = "transition t; output a";
    expect(search(`place a; capacity 50; ${growing}`)).toMatchObject({ states: 51, complete: true });
    expect(search(`place a; ${growing}; inhibitor a: 50`)).toMatchObject({ states: 51, complete: true });
    expect(search(`place a; ${growing}; reset a`)).toMatchObject({ states: 2, complete: true });
    expect(
      search(`place a; place b; ${growing}; transition u; inhibitor a; output b; reset b`).unbounded.places,
    ).toEqual(["a"]);
  });

  test("finds a long loop behind a long prefix", () => {
    const { unbounded } = search(`place wait = 300; place a = 200; place b; place turned; place pile
      transition tick; input wait
      transition step; inhibitor wait; input a; output b
      transition turn; input b: 200; output a: 200; output pile`);
    expect([unbounded.loop.length, unbounded.places]).toEqual([201, ["pile"]]);
  });

  test("goes on past a witness for the sake of an invariant", () => {
    const { stopped, invariants } = search("place a; transition t; output a; invariant: a < 40");
    expect([stopped, invariants[0].run.length]).toEqual(["unbounded", 40]);
  });
});

test("a search in slices, that widens its fields on the way, misses no state", () => {
  const chains = [0, 1, 2].map(
    (n) => `place a${n} = 40; place b${n}; transition t${n}; input a${n}; output b${n}: ${1000 ** n}`,
  );
  const search = startSearch(netOf(chains.join(";")));
  const counts = [];
  while (!search.advance(0)) counts.push(search.progress().states);
  expect(counts.length).toBeGreaterThan(3);
  expect(structuredClone(search.result())).toMatchObject({
    states: 41 ** 3,
    edges: 3 * 40 * 41 ** 2,
    dead: 1,
    complete: true,
  });
});

test("identities that are given back are used again, and those that are kept pile up", () => {
  const text =
    "identity Id; place live: Id; transition open; with i = fresh(Id); output live: i; transition close; input live";
  expect(explore(netOf(text.replace("live: Id", "live: Id; capacity 2")))).toMatchObject({
    states: 4,
    complete: true,
  });
  expect(explore(netOf(text)).unbounded.places).toEqual(["live"]);
});

test("a fresh identity differs between states that agree on all of its transition's own places", () => {
  const net = netOf(
    "identity Id; place turn = 1; place made: Id; place kept: Id; capacity 2; " +
      "transition make; with i = fresh(Id); input turn; output made: i; " +
      "transition keep; input made: i; output kept: i; output turn",
  );
  expect(explore(net).deadlocks.map(({ marking }) => marking)).toEqual([
    "made: {Id(3)}, kept: {Id(1), Id(2)}",
  ]);
});

test.each([
  ["list[int] = [0]", "x + [0]", "A token here grows too large"],
  ["int = *range(30000)", "x", "would run away"],
  ["int = 2", "x * x", "A number here grows too large"],
])("a place of %s that outgrows a limit ends the search", (place, output, message) => {
  const { complete, error } = explore(
    netOf(`place p: ${place}; transition t; input p: x; output p: ${output}`),
  );
  expect([complete, error.problem.element]).toMatchObject([
    false,
    { kind: "arc", transition: "t", place: "p" },
  ]);
  expect(error.message).toContain(message);
});

test.each([
  ["producer-consumer", 16, 0, ["holds"]],
  ["dining-philosophers", 14, 1, ["holds"]],
  ["readers-writers", 5, 0, ["holds", "holds"]],
  ["coloured-philosophers", 82, 1, ["holds"]],
  ["message-queue", 17, 5, ["holds", "broken"]],
  ["sessions", 29, 0, ["broken"]],
])("the example %s", (name, states, dead, verdicts) => {
  const text = readFileSync(`src/examples/nets/${name}.net`, "utf8");
  const { net } = parseNet(text);
  expect(printNet(net)).toBe(text);
  const space = explore(requireChecked(net));
  expect(space).toMatchObject({ states, dead, complete: true, deadTransitions: [] });
  expect(space.invariants.map(({ status }) => status)).toEqual(verdicts);
});
