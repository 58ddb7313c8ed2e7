import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_DISPLAY, PANES, readDisplay, withDisplay } from "./display";

test("a display survives its address, and leaves the site's own query alone", () => {
  const rooms = fc.record({
    present: fc.boolean(),
    embed: fc.boolean(),
    panes: fc.subarray([...PANES], { minLength: 1 }),
    reveal: fc.option(fc.nat(99), { nil: undefined }),
  });
  fc.assert(
    fc.property(rooms, (display) => {
      const address = withDisplay("https://example.org/p/?course=1&embed#v1", display);
      expect(readDisplay(new URL(address).search)).toEqual(display);
      expect(withDisplay(address, DEFAULT_DISPLAY)).toBe("https://example.org/p/?course=1");
    }),
    { seed: 1 },
  );
});

test("a query that was typed by hand is read kindly", () => {
  expect(readDisplay("?present=1&embed=0&panes=Graph,+nonsense&reveal")).toEqual({
    present: true,
    embed: false,
    panes: ["graph"],
    reveal: 0,
  });
  expect(readDisplay("?panes=")).toEqual(DEFAULT_DISPLAY);
});
