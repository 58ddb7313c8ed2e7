import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { randomSchedule } from "../../../test/random-schedule";
import { modelOf } from "../../../test/scenarios";
import { seededRandom } from "../../base/random";
import { BUILT_IN_RACES, builtInRace } from "../../examples/races";
import { newBindingFrame, solve } from "../../nets/binding/solve";
import { fire, replay } from "../../nets/firing";
import { randomRun } from "../../nets/nets.fixture";
import { buildScenario } from "./build";
import { rankedScenarios } from "./derive";
import { FAMILIES, isPerformed, scriptOf, scriptSchema } from "./scenario";
import { ordersOf } from "./shape";

function first<T>(items: Iterable<T>, count: number) {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

describe.each(BUILT_IN_RACES)("$name", ({ name, netText }) => {
  const model = modelOf(netText);
  const { net } = model;
  const derived = fc
    .sample(fc.nat(), { seed: 7, numRuns: 2 })
    .flatMap((seed) => rankedScenarios(model, { count: 70, seed }));
  const ofFamily = (family: string) => derived.filter((each) => each.family === family);

  test("has every family that it can have", () => {
    const refusesNothing = name === "asyncio-event";
    expect(FAMILIES.filter((family) => ofFamily(family).length === 0)).toEqual(
      refusesNothing ? ["near-legal"] : [],
    );
  });

  test("a legal or partial-order scenario fires on its net", () => {
    for (const { steps } of [...ofFamily("legal"), ...ofFamily("partial-order")])
      expect(replay(net, steps)).toHaveLength(steps.length);
  });

  test("a near-legal one breaks exactly one condition", () => {
    for (const { steps, broken } of ofFamily("near-legal")) {
      const firings = replay(net, steps);
      expect(firings).toHaveLength(steps.length - 1);
      const marking = firings.at(-1)?.marking ?? net.initial;
      const { transition, binding = {} } = steps[steps.length - 1];
      const { constraints } = net.transitionNamed.get(transition) ?? { constraints: [] };
      // Without the condition that it names, nothing else is in the way.
      const others = constraints.filter(({ kind, site: { element, start, end } }) => {
        const guard = net.source.transitions
          .find((each) => each.name === transition)
          ?.guard?.slice(start, end);
        if (kind === "guard") return broken?.condition !== `The guard ${guard} is false`;
        return element.kind !== "arc" || (element.place !== broken?.place && kind !== "effect");
      });
      // A resource that the missing token would have given is the one that the step names.
      const frame = newBindingFrame(marking, new Map(Object.entries(binding)));
      for (const { name, slot } of constraints
        .filter((each) => !others.includes(each))
        .flatMap(({ binds }) => binds))
        frame.slots[slot] = Number(binding[name]?.match(/\d+/));
      expect(solve(others, frame, { found: () => true })).toBe(true);
      expect(broken?.refusals.length).toBeGreaterThan(0);
    }
  });

  test("every ordering of a partial-order one respects its causal edges", () => {
    const scenarios = fc.constantFrom(...ofFamily("partial-order"));
    const respects = fc.property(scenarios, fc.nat(), (scenario, seed) => {
      const { events, causes } = scenario;
      const before = (id: number): number[] =>
        causes.filter(({ to }) => to === id).flatMap(({ from }) => [from, ...before(from)]);
      const performed = events.filter(isPerformed).map(({ id }) => id);
      const orders = first(ordersOf(scenario), 12);
      expect(new Set(orders.map(String)).size).toBe(orders.length);
      for (const order of [
        ...orders,
        randomSchedule(scenario, seededRandom(seed)).map(({ event }) => event),
      ]) {
        expect(order.toSorted((a, b) => a - b)).toEqual(performed);
        for (const [at, id] of order.entries())
          expect(before(id).filter((each) => order.indexOf(each) > at)).toEqual([]);
      }
    });
    fc.assert(respects, { seed: 7, numRuns: 20 });
  });

  test("a scenario comes back whole from its stored script", () => {
    for (const scenario of derived.slice(0, 30))
      expect(
        buildScenario(model, scriptSchema.parse(JSON.parse(JSON.stringify(scriptOf(scenario))))),
      ).toEqual(scenario);
  });

  test("a run that was played becomes a scenario", () => {
    for (let seed = 0; seed < 10; seed++) {
      const steps = randomRun(net, seed, 14);
      const calls = steps.filter(({ transition }) => model.roles.get(transition)?.kind !== "observe");
      if (model.operations.has("set_up") && calls[0]?.transition !== "set_up") continue;
      expect(buildScenario(model, { family: "legal", steps }).steps).toEqual(calls);
      expect(fire(net, net.initial, calls[0])).toBeDefined();
    }
  });
});

test("the paper's scenario has the paper's order and conflict, and the second order reverses that", () => {
  const { netText, scripts } = builtInRace("channel") ?? BUILT_IN_RACES[0];
  const scenario = buildScenario(modelOf(netText), scripts[0]);
  const edges = scenario.causes.map(({ from, to }) => `${from}<${to}`);
  expect(edges).toEqual(expect.arrayContaining(["2<3", "3<4", "2<5", "5<6", "6<7", "7<8"]));
  expect(scenario.conflicts).toEqual([{ from: 4, to: 5, place: "open" }]);
  const [own, second] = ordersOf(scenario);
  expect(own).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(second.indexOf(5)).toBeLessThan(second.indexOf(4));
});

test.each([
  ["api cal x", "cannot be read"],
  ["api call x(y)", "The argument y is no variable"],
  ["api call x blocks", "needs a variable task"],
  ["api resume x\n  with task = 1\ntransition other", "No transition says call x blocks"],
  ["api observe x returns 1\n  input p", "An observer changes nothing"],
  ["api internal", "nothing to test"],
  ["api call x(n)\n  with n = 1\ntransition x", "calls it as x(n)"],
])("the mistake in %j is named", (line, message) => {
  expect(() => modelOf(`place p = 1\ntransition t\n  ${line}\n`)).toThrow(message);
});

test("a net with few runs has few scenarios, and deriving them ends", () => {
  const model = modelOf(
    "place p = 1\nplace q\ntransition open\n  input p\n  output q\ntransition shut\n  input q\n",
  );
  expect(rankedScenarios(model).map(({ title }) => title)).toEqual(["open, shut"]);
});
