import { describe, expect, test } from "vitest";
import { modelOf } from "../../../test/scenarios";
import { seededRandom } from "../../base/random";
import { BUILT_IN_RACES, builtInRace } from "../../examples/races";
import { replay } from "../../nets/firing";
import { parseTrace } from "../oracle/trace";
import { Behaviours } from "./behaviours";
import { buildScenario } from "./build";
import { Deriver } from "./derive";
import { TickPlacements } from "./exploration";
import { asPlanned } from "./planned";

function toursOf(model, count: number) {
  const deriver = new Deriver(model, 3);
  return Array.from({ length: count }, () => deriver.nextTour());
}

function scripted(net: string, transitions: string, family = "legal") {
  const model = modelOf(builtInRace(net)?.netText ?? net.replaceAll("; ", "\n"));
  const steps = transitions.split(" ").map((transition) => ({ transition }));
  return { model, scenario: buildScenario(model, { family, steps }) };
}

describe.each(BUILT_IN_RACES)("the tours of $name", ({ netText }) => {
  const model = modelOf(netText);
  const tours = toursOf(model, 60);

  test("fire on the net, and together fire every transition that a scenario can plan", () => {
    for (const { steps } of tours) expect(replay(model.net, steps)).toHaveLength(steps.length);
    const fired = tours.flatMap(({ steps }) => steps.map(({ transition }) => transition));
    const missed = [...model.roles].filter(
      ([name, { kind, isOptional, operation, ending }]) =>
        !fired.includes(name) &&
        kind !== "observe" &&
        !isOptional &&
        `${operation} ${ending}` !== "set_up raises",
    );
    expect(missed.map(([name]) => name)).toEqual([]);
  });

  test("are the same for a seed", () => {
    expect(toursOf(modelOf(netText), 2)).toEqual(tours.slice(0, 2));
  });
});

test("a planned schedule overtakes a call that is about to resume, and is idle elsewhere", () => {
  const { model, scenario } = scripted(
    "asyncio-condition",
    "set_up acquire acquire_blocks release toggle_ready acquire_resumes release",
  );
  const gaps = asPlanned(model, scenario, () => 0.9, new Set()).map(({ gap }) => gap);
  expect(gaps).toEqual(["idle", "idle", "idle", "idle", 0, "idle"]);
});

const TWO_COUNTERS =
  "place a: int = 0; place b: int = 0; transition add;   input a: n;   output a: n + 1; transition double;   input a: n;   output a: 2 * n; transition other;   input b: n;   output b: n + 1";

test("a call that yields is news once, and is raced against from then on", () => {
  const { model, scenario } = scripted(TWO_COUNTERS, "add double other");
  const behaviours = new Behaviours();
  const run = (tick: number) =>
    behaviours.add(scenario, parseTrace(`@0 start 1 add\n@${tick} end 1 ok\n@5 idle`));
  expect([run(0), run(0), behaviours.yielding.size]).toEqual([true, false, 0]);
  expect([run(2), run(2)]).toEqual([true, false]);
  expect(asPlanned(model, scenario, () => 0.2, behaviours.yielding).map(({ gap }) => gap)).toEqual([
    "idle",
    0,
    "idle",
  ]);
});

test.each([
  [true, 2],
  [false, 6],
])("orders that differ only in independent events are passed over: %s", (isBrief, count) => {
  const { scenario } = scripted(TWO_COUNTERS, "add double other", "partial-order");
  const exploration = new TickPlacements(scenario, seededRandom(0), () => true, { isBrief });
  for (let schedule = exploration.next(); schedule; schedule = exploration.next())
    exploration.record(schedule, []);
  expect([exploration.taken, exploration.isExhaustive]).toEqual([count, !isBrief]);
});
