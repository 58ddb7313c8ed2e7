import { expect, test } from "@playwright/test";
import { inFolder } from "../test/native";
import { pathwise } from "./support/command";

const FILES = {
  "count.net": "place a = 2\nplace b\ntransition t\n  input a\n  output b\ninvariant: b < 2\n",
  "grow.pnml":
    '<pnml><net><place id="p"/><transition id="t"/><arc source="t" target="p"/><extra/></net></pnml>',
  "wrong.net": "place a: int\ntransition t\n  output a: 'x'\n",
  "square.net": "place a: int = 2\ntransition t\n  input a: n\n  output a: n * n\n",
};

test("pathwise net states", async () => {
  await inFolder(FILES, async (cwd) => {
    const states = (args: string) => pathwise(cwd, `net states ${args}`);
    const json = async (args: string) => {
      const { status, stdout } = await states(`${args} --json`);
      expect(status).toBe(0);
      return JSON.parse(stdout);
    };
    expect(await json("count.net")).toMatchObject({ states: 3, edges: 2, dead: 1, complete: true });
    expect(await json("count.net --max-states 2")).toMatchObject({ states: 2, complete: false });
    expect(await json("grow.pnml")).toMatchObject({
      complete: false,
      unbounded: true,
      notes: [expect.stringContaining("<extra>")],
    });
    expect((await states("count.net")).stdout).toBe(
      '3 states, 2 edges and 1 deadlock.\nDeadlock after t, t\n  b: 2\nMost tokens: a 2, b 2\nThe invariant "b < 2" is broken after t, t.\n',
    );
    expect(await states("wrong.net")).toEqual({
      status: 2,
      stdout: "",
      stderr: "pathwise: Cannot open wrong.net. Line 3, column 13: Expected int, not str.\n",
    });
    expect(await states("square.net")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("grows too large"),
    });
  });
});
