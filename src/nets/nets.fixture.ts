import fc from "fast-check";
import { type CheckedNet, requireChecked } from "./check";
import { enabledSteps, fire, randomStep } from "./firing";
import type { Marking } from "./marking";
import type { Step } from "./net";
import { ARC_KINDS, type Arc, type ArcKind, type Net, NetError } from "./net";
import { parseNet } from "./text/parse";

/** `;` ends a line too. */
export function netOf(text: string): CheckedNet {
  const { net, problems } = parseNet(text.replaceAll(";", "\n"));
  if (problems[0]) throw new NetError(`Line ${problems[0].line}: ${problems[0].message}`);
  return requireChecked(net);
}

/** The state space by plain firing alone, or nothing if it is larger than `limit`. */
export function searchPlainly(net: CheckedNet, limit: number) {
  const found = [{ marking: net.initial, depth: 0 }];
  const seen = new Set([JSON.stringify(net.initial)]);
  const dead: number[] = [];
  const fired = new Set<string>();
  let edges = 0;
  for (const { marking, depth } of found) {
    const steps = net.transitions.flatMap(({ name }) => enabledSteps(net, marking, name));
    if (steps.length === 0) dead.push(depth);
    edges += steps.length;
    for (const step of steps) {
      fired.add(step.transition);
      const next = fire(net, marking, step)?.marking as Marking;
      if (seen.size < seen.add(JSON.stringify(next)).size) found.push({ marking: next, depth: depth + 1 });
    }
    if (found.length > limit) return undefined;
  }
  return { found, edges, dead, fired };
}

const TYPES = [undefined, undefined, "Colour", "tuple[Colour, bool]"] as const;

/** By the place's type: its initial tokens, and then what each kind of arc may say. */
const WRITINGS: Record<string, Record<ArcKind | "tokens", string[]>> = {
  plain: {
    tokens: ["", "1", "2", "3"],
    input: ["", "", "2", "x"],
    read: ["", "2"],
    output: ["", "", "2", "x - 1"],
    inhibitor: ["", "2", "3"],
    reset: [""],
  },
  Colour: {
    tokens: ["", "0", "*Colour", "2 of 1, 2"],
    input: ["", "x", "x, y", "2 of y", "(x + 1) % 3", "1"],
    read: ["", "x", "y"],
    output: ["x", "y", "x + 1", "2 // y", "x of y", "c for c in Colour if c > x"],
    inhibitor: ["", "x", "2 of _", "2 of y"],
    reset: ["", "x"],
  },
  "tuple[Colour, bool]": {
    tokens: ["", "(0, True), (1, False)", "(c, True) for c in Colour"],
    input: ["(x, _)", "(y + 1, True)", "(x, x < y)", "(_, False)"],
    read: ["(y, _)", "(x, True)"],
    output: ["(x, x == y)", "(y, False)"],
    inhibitor: ["(x, _)", "2 of (_, True)"],
    reset: ["", "(_, False)"],
  },
};

const kinds = fc.oneof(
  { arbitrary: fc.constantFrom<ArcKind>("input", "output"), weight: 3 },
  { arbitrary: fc.constantFrom(...ARC_KINDS), weight: 2 },
);
const pick = fc.nat({ max: 59 });

/** Small nets with no mistakes, that between them use every kind of arc, plain and coloured. */
export const smallNets: fc.Arbitrary<Net> = fc
  .record({
    isColoured: fc.boolean(),
    places: fc.array(fc.tuple(fc.constantFrom(...TYPES), pick, fc.constantFrom("", "3", "4")), {
      minLength: 2,
      maxLength: 4,
    }),
    transitions: fc.array(
      fc.tuple(
        fc.constantFrom("", "", "x != y", "x <= y and y > 0"),
        fc.array(fc.tuple(kinds, pick, pick), { minLength: 1, maxLength: 4 }),
      ),
      { minLength: 2, maxLength: 4 },
    ),
  })
  .map(({ isColoured, ...drawn }) => {
    const choose = (type: string | undefined, what: ArcKind | "tokens", at: number): string => {
      const options = (WRITINGS[type ?? "plain"]?.[what] ?? []).filter(
        (text) => isColoured || !text.includes("x"),
      );
      return options[at % options.length] as string;
    };
    const places = drawn.places.map(([wanted, at, capacity], index) => {
      const type = isColoured ? wanted : undefined;
      return { name: `p${index}`, type, tokens: choose(type, "tokens", at), capacity };
    });
    const transitions = drawn.transitions.map(([guard, drawnArcs], index) => {
      const arcs = new Map<string, Arc>();
      for (const [kind, where, at] of drawnArcs) {
        const { name, type } = places[where % places.length] as (typeof places)[number];
        arcs.set(kind + name, { kind, place: name, inscription: choose(type, kind, at) });
      }
      const coloured = isColoured && { variables: "x in Colour, y in Colour", guard };
      return { name: `t${index}`, arcs: [...arcs.values()], ...coloured };
    });
    return {
      declarations: [{ kind: "type", name: "Colour", value: "range(3)" }],
      places,
      transitions,
      invariants: [{ condition: places[0]?.type ? "len(p0) < 3" : "p0 < 3" }],
    };
  });

export function countIn(net: CheckedNet, marking: Marking, name: string): number {
  return marking[net.placeNamed.get(name)?.index ?? -1]?.size ?? 0;
}

/** It is shorter than `length` if it ends in a deadlock. */
export function randomRun(net: CheckedNet, seed: number, length: number): Step[] {
  const steps: Step[] = [];
  for (let marking = net.initial; steps.length < length; ) {
    const step = randomStep(net, marking, seed, steps.length);
    const firing = step && fire(net, marking, step);
    if (!firing) break;
    steps.push(firing.step);
    ({ marking } = firing);
  }
  return steps;
}
