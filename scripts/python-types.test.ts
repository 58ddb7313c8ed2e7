import { expect, test } from "vitest";
import { z } from "zod/mini";
import { pythonDefinitions } from "./python-types";

test("a schema becomes a TypedDict, after the types that it uses", () => {
  const place = z.object({ line: z.int(), kind: z.enum(["a", "b"]) });
  const event = z.discriminatedUnion("type", [
    z.object({ type: z.literal("found"), places: z.array(place), note: z.nullish(z.string()) }),
    z.object({ type: z.literal("timed"), seconds: z.record(z.string(), z.tuple([z.number(), z.boolean()])) }),
  ]);
  expect(
    pythonDefinitions([
      ["Event", event],
      ["Place", place],
    ]),
  ).toEqual([
    'class Place(TypedDict):\n    line: int\n    kind: Literal["a", "b"]',
    'class EventFound(TypedDict):\n    type: Literal["found"]\n    places: list[Place]\n    note: NotRequired[str | None]',
    'class EventTimed(TypedDict):\n    type: Literal["timed"]\n    seconds: dict[str, tuple[float, bool]]',
    "Event = EventFound | EventTimed",
  ]);
});

test("a schema with no Python type is refused, and not passed as Any", () => {
  expect(() => pythonDefinitions([["Reply", z.object({ when: z.date() })]])).toThrow("the date in ReplyWhen");
});
