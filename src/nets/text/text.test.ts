import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod/mini";
import { checkNet } from "../check";
import { ARC_KINDS, DECLARATION_KINDS } from "../net";
import { elementAt, locate, parseNet } from "./parse";
import { printNet } from "./print";

const pieces = fc.constantFrom(
  ..."ab #=:\"'`\\(),\n\t\u2028é😀\ud800",
  "place",
  "at",
  "via",
  "id",
  "silent",
  "input",
  "layout",
  "(1, 2)",
);
const text = fc.oneof(pieces, fc.string({ unit: pieces, minLength: 1, maxLength: 6 }));
const coordinate = fc.double({ min: -1e30, max: 1e30, noNaN: true }).map((number) => number + 0);
const point = fc.record({ x: coordinate, y: coordinate });
const some = (fields, required) => fc.record({ ...fields, comment: text }, { requiredKeys: required });
const named = (fields, required = []) =>
  fc.uniqueArray(some({ name: text, ...fields }, ["name", ...required]), {
    selector: ({ name }) => name,
    maxLength: 3,
  });

const nets = named({
  type: text,
  tokens: text,
  capacity: text,
  final: text,
  id: text,
  label: text,
  position: point,
}).chain((places) => {
  const arc = () =>
    some(
      {
        kind: fc.constantFrom(...ARC_KINDS),
        place: fc.constantFrom(...places.map(({ name }) => name)),
        inscription: text,
        id: text,
        bends: fc.array(point, { minLength: 1, maxLength: 2 }),
      },
      ["kind", "place"],
    );
  const arcs =
    places.length === 0
      ? fc.constant([])
      : fc.uniqueArray(arc(), { selector: ({ kind, place }) => kind + place, maxLength: 3 });
  return some(
    {
      name: text,
      id: text,
      declarations: named({ kind: fc.constantFrom(...DECLARATION_KINDS), value: text }, ["kind"]),
      places: fc.constant(places),
      transitions: named(
        {
          id: text,
          label: text,
          silent: fc.constant(true),
          api: text,
          variables: text,
          guard: text,
          arcs,
          position: point,
        },
        ["arcs"],
      ).map((all) => all.filter(({ name }) => !places.some((place) => place.name === name))),
      invariants: fc.array(some({ name: text, condition: text }, ["condition"]), { maxLength: 2 }),
      closingComment: text,
    },
    ["declarations", "places", "transitions", "invariants"],
  );
});

test("any net reads back from its text", () => {
  fc.assert(
    fc.property(nets, (net) => {
      const parsed = parseNet(printNet(net));
      expect(parsed.problems).toEqual([]);
      expect(parsed.net).toEqual(net);
    }),
    { seed: 3, numRuns: 500 },
  );
});

const nonEmpty = z.string().check(z.minLength(1));
const sources = (...fields: string[]) =>
  Object.fromEntries(fields.map((field) => [field, z.optional(z.string())]));
const pointSchema = z.object({ x: z.number(), y: z.number() });
const nodeShape = {
  name: nonEmpty,
  id: z.optional(nonEmpty),
  label: z.optional(nonEmpty),
  position: z.optional(pointSchema),
};
const arcSchema = z.object({
  kind: z.enum(ARC_KINDS),
  place: nonEmpty,
  id: nodeShape.id,
  bends: z.optional(z.array(pointSchema)),
  ...sources("inscription", "comment"),
});
const netSchema = z.object({
  id: nodeShape.id,
  ...sources("name", "comment", "closingComment"),
  declarations: z.array(
    z.object({ kind: z.enum(DECLARATION_KINDS), name: nonEmpty, ...sources("value", "comment") }),
  ),
  places: z.array(z.object({ ...nodeShape, ...sources("type", "tokens", "capacity", "final", "comment") })),
  transitions: z.array(
    z.object({
      ...nodeShape,
      arcs: z.array(arcSchema),
      silent: z.optional(z.literal(true)),
      ...sources("api", "variables", "guard", "comment"),
    }),
  ),
  invariants: z.array(z.object({ condition: z.string(), ...sources("name", "comment") })),
});

test("damaged text gives a valid net and problems within it, and never throws", () => {
  fc.assert(
    fc.property(nets, fc.nat(), fc.nat({ max: 9 }), text, (net, at, length, inserted) => {
      const whole = printNet(net);
      const cut = at % (whole.length + 1);
      const damaged = whole.slice(0, cut) + inserted + whole.slice(cut + length);
      const parsed = parseNet(damaged);
      expect(netSchema.safeParse(parsed.net).success).toBe(true);
      const lines = damaged.split("\n");
      for (const { line, column } of [
        ...parsed.problems,
        ...checkNet(parsed.net).problems.map((each) => locate(parsed, each)),
      ])
        expect(column).toBeLessThanOrEqual(lines[line - 1].length + 1);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("text as people type it", () => {
  const typed =
    '\uFEFF\r\ntransition t # go\r\n\tinput  p :x\r\nlayout\r\n gone at (1,2)\r\n p at(3 , -4.5)\r\nplace p:str="#" # one\r\n';
  const { net, problems } = parseNet(typed);
  expect(problems).toEqual([]);
  expect(printNet(net)).toBe(
    '# one\nplace p: str = "#"\n\n# go\ntransition t\n  input p: x\n\nlayout\n  p at (3, -4.5)\n',
  );
});

test.each([
  ["plaec p", 1, 1, "A line here starts with one of: net,"],
  ["place", 1, 5, "Expected the place's name"],
  ["place my place", 1, 10, "needs double quotes"],
  ["place p\ntransition p\n  input p", 2, 12, "named p already"],
  ["transition t\n  input nowhere", 2, 9, "There is no place nowhere."],
  ["transition t\n  output t", 2, 10, "cannot join two transitions"],
  ["place p\ntransition t\n  input p\n  input p: 2", 4, 9, "such an arc already"],
  ["place p\ntransition t\n  input p 2", 3, 11, "Expected a colon"],
  ["place p\n  input p", 2, 9, "must follow a transition"],
  ["transition t\n  guard True\n  guard False", 3, 9, "only one guard"],
  ["place p\ninvariant p < 3", 2, 13, "invariant: condition"],
  ["place p\nlayout\n  p at 1 2", 3, 8, "Expected a point"],
])("%j has one problem", (source, line, column, message) => {
  expect(parseNet(source).problems).toMatchObject([
    { line, column, message: expect.stringContaining(message) },
  ]);
});

test("lines and elements find each other", () => {
  const parsed = parseNet("place p: int\n\ntransition t\n  input p: x\n  output p: x + 'a'\n  guard x\n");
  expect(checkNet(parsed.net).problems.map((each) => locate(parsed, each))).toMatchObject([
    { line: 5, column: 13, endColumn: 20 },
  ]);
  expect([1, 2, 4, 6].map((line) => elementAt(parsed, line)?.kind)).toEqual([
    "place",
    undefined,
    "arc",
    "transition",
  ]);
});
