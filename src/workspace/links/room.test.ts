import fc from "fast-check";
import { expect, test } from "vitest";
import { PANES, readRoom, USUAL_ROOM, withRoom } from "./room";

test("a room survives its address, and leaves the site's own query alone", () => {
  const rooms = fc.record({
    present: fc.boolean(),
    embed: fc.boolean(),
    panes: fc.subarray([...PANES], { minLength: 1 }),
    reveal: fc.option(fc.nat(99), { nil: undefined }),
  });
  fc.assert(
    fc.property(rooms, (room) => {
      const address = withRoom("https://example.org/p/?course=1&embed#v1", room);
      expect(readRoom(new URL(address).search)).toEqual(room);
      expect(withRoom(address, USUAL_ROOM)).toBe("https://example.org/p/?course=1");
    }),
    { seed: 1 },
  );
});

test("a query that was typed by hand is read kindly", () => {
  expect(readRoom("?present=1&embed=0&panes=Graph,+nonsense&reveal")).toEqual({
    present: true,
    embed: false,
    panes: ["graph"],
    reveal: 0,
  });
  expect(readRoom("?panes=")).toEqual(USUAL_ROOM);
});
