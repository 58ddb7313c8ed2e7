import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { digest } from "../../base/digest";
import { Unreadable } from "../../base/errors";
import { newWorkspace } from "../schema";
import { fromFragment, pack, toFragment } from "./link";

const SEEDED = { seed: 7, numRuns: 200 };

const workspaces = fc
  .uniqueArray(
    fc.record({
      path: fc.stringMatching(/^[a-zé]{1,8}\.py$/),
      text: fc.string({ unit: "binary", maxLength: 300 }),
    }),
    {
      minLength: 1,
      maxLength: 3,
      selector: ({ path }) => path,
    },
  )
  .map((files) =>
    newWorkspace(
      files.map((file) => ({ ...file })),
      files[0]?.path ?? "",
    ),
  );

const SMALL = newWorkspace([{ path: "a.py", text: "def f():\n    pass\n" }], "a.py");

function linkTo(json: string): string {
  const data = pack(json);
  return `#v1.${data.length.toString(36)}.${digest(data)}.${data}`;
}

describe("a link", () => {
  it("gives back the workspace that it was made of", () => {
    fc.assert(
      fc.property(
        workspaces,
        (workspace) => void expect(fromFragment(toFragment(workspace))).toEqual(workspace),
      ),
      SEEDED,
    );
  });

  it("says that it was cut, wherever that was", () => {
    fc.assert(
      fc.property(workspaces, fc.nat(), (workspace, place) => {
        const whole = toFragment(workspace);
        expect(() => fromFragment(whole.slice(0, 3 + (place % (whole.length - 3))))).toThrow(/cut short/);
      }),
      SEEDED,
    );
  });

  it("is refused when any character of its checksum or data is changed", () => {
    fc.assert(
      fc.property(workspaces, fc.nat(), (workspace, place) => {
        const whole = toFragment(workspace);
        const start = whole.indexOf(".", 4);
        const at = start + (place % (whole.length - start));
        const changed = whole.slice(0, at) + (whole[at] === "A" ? "B" : "A") + whole.slice(at + 1);
        expect(() => fromFragment(changed)).toThrow(Unreadable);
      }),
      SEEDED,
    );
  });

  it("survives the line breaks and the punctuation of a mail", () => {
    expect(fromFragment(`${toFragment(SMALL).replace(/.{30}/g, "$&%0D%0A")}).`)).toEqual(SMALL);
  });

  it("cannot carry a key or an endpoint", () => {
    expect(
      fromFragment(linkTo(JSON.stringify({ ...SMALL, key: "k", baseUrl: "https://llm.example" }))),
    ).toEqual(SMALL);
  });

  it.each([
    ["a newer encoding", "#v2.anything", /newer Pathwise/],
    ["a newer workspace", linkTo('{"version": 99}'), /newer Pathwise/],
    ["another site's fragment", "#section-2", /not from Pathwise/],
    [
      "a path that climbs",
      linkTo(JSON.stringify(SMALL).replaceAll("a.py", "../a.py")),
      /not a relative path/,
    ],
    ["more than it may inflate to", linkTo(" ".repeat(33 * 2 ** 20)), /more than 32 MB/],
  ])("is refused for %s", (_, fragment, message) => {
    expect(() => fromFragment(fragment)).toThrow(message);
  });
});
