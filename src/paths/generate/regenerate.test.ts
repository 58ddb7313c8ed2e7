import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse, projectOf, sandbox } from "../../../test/core";
import type { Sandbox } from "../../runtime/sandbox";
import { analyse } from "../analysis";
import type { Criterion } from "../criteria/names";
import { generatedIn } from "../test-file/test-file";
import { generateTests } from "./generate";
import type { Generation } from "./job";

const SHIP = readFileSync("fixtures/ship.py", "utf8");
/** As the first release wrote it. */
const TESTS = readFileSync("fixtures/test_ship.txt", "utf8");

type Options = Partial<Generation> & { criterion?: Criterion; only?: string };

async function generate(
  source: string,
  text: string,
  { criterion = "minimal", only, ...more }: Options = {},
) {
  const module = parse(source);
  const notes: string[] = [];
  const write = (changed: string) => {
    text = changed;
  };
  const tested = await generateTests({
    ...{ sandbox, parse, module, seconds: 20, seed: 0, useSolver: true, pathsOnly: true },
    project: projectOf({ "ship.py": source }),
    analyses: module.functions
      .filter(({ name }) => !only || name === only)
      .map((focal) => analyse(module, focal, { criterion })),
    tests: { path: "test_ship.py", read: () => text, write },
    onNote: (note) => notes.push(note),
    ...more,
  });
  const failing = tested.run.tests.filter(({ outcome }) => outcome !== "passed").map(({ name }) => name);
  return { text, notes, failing, updates: tested.updates ?? [] };
}

const sourcesIn = (text: string): string[] => generatedIn(parse, text).map((test) => test.text);

it.each<Options>([{ seconds: 0.001 }, { seed: 9, criterion: "edge" }])(
  "leaves a file whose tests hold as it is, with %j",
  async (options) => {
    expect(await generate(SHIP, TESTS, options)).toMatchObject({ text: TESTS, updates: [] });
  },
);

it("adds the extra cases to tests that were for the paths only, and only once", async () => {
  const { text } = await generate(SHIP, TESTS, { pathsOnly: false });
  expect(sourcesIn(text).slice(0, 5)).toEqual(sourcesIn(TESTS));
  expect(text).toContain("# Catches `if total >= 49` in place of `if total >= 50`.");
  expect((await generate(SHIP, text, { pathsOnly: false, seed: 3 })).text).toBe(text);
});

it("shows a changed result, and replaces that test alone when told to", async () => {
  const source = SHIP.replace("return 7", "return 70");
  const { text, updates } = await generate(source, TESTS);
  expect(text).toBe(TESTS);
  expect(updates).toMatchObject([{ function: "shipping", changes: [{ test: "test_shipping_returns_7" }] }]);
  const { before = "", after = "", message } = updates[0]?.changes[0] ?? {};
  expect(message).toContain("assert 70 == 7");
  expect(after).toBe(before.replaceAll("7", "70"));

  const updated = await generate(source, TESTS, { update: true });
  expect(updated.failing).toEqual([]);
  expect(sourcesIn(updated.text)).toEqual(sourcesIn(TESTS).with(4, after));
});

it("follows a moved boundary with the old input, and an exception that became a result", async () => {
  const source = SHIP.replace(">= 50", "> 50").replace(/raise .*/, "return -1");
  const { text, failing } = await generate(source, TESTS, { update: true });
  expect(failing).toEqual([]);
  expect(text.match(/assert .*/g)).toEqual([
    expect.stringMatching(/== -1$/),
    "assert shipping(50.0, 1, 18) == 3",
    ...(TESTS.match(/assert .*/g)?.slice(1) ?? []),
    expect.stringMatching(/== 0$/),
  ]);
});

it("adds a test for a new branch, and changes no other", async () => {
  const source = SHIP.replace("    return 7", "    if age > 90:\n        return 1\n    return 7");
  const { text, updates } = await generate(source, TESTS);
  expect([updates, sourcesIn(text)]).toEqual([[], [...sourcesIn(TESTS), expect.stringMatching(/== 1$/)]]);
});

it("keeps the tests of a renamed function, and runs the others, until told to remove them", async () => {
  const source = SHIP.replace("shipping", "postage");
  const { text, updates, failing } = await generate(source, TESTS);
  expect(sourcesIn(text)).toEqual([
    ...sourcesIn(TESTS),
    ...Array(5).fill(expect.stringContaining("postage(")),
  ]);
  expect([updates, failing.length]).toMatchObject([[{ function: "shipping", kind: "gone" }], 5]);

  const updated = await generate(source, text, { update: true });
  expect([updated.failing, sourcesIn(updated.text)]).toEqual([[], sourcesIn(text).slice(5)]);
  expect(updated.text).not.toMatch(/shipping|ImportError/);
});

it("does not repeat the tests of a helper's branches or of a possible bug", async () => {
  const source = `def rate(n: int):
    if n > 100:
        return 0
    return n
def share(total: int, n: int):
    return total // rate(n)
`;
  const { text } = await generate(source, "", { only: "share", pathsOnly: false });
  expect(text).toContain("Possible bug");
  expect((await generate(source, text, { only: "share", pathsOnly: false, seed: 5 })).text).toBe(text);
});

it("writes passing tests anew only when told to, and none that was edited", async () => {
  const edited = TESTS.replace("def test_shipping_returns_0", "# Checked.\n$&");
  const { text } = await generate(SHIP, edited, { rewrite: true, criterion: "node" });
  expect(text).toContain(`# Checked.\n${sourcesIn(TESTS)[1]}`);
  expect(sourcesIn(text).filter((test) => !TESTS.includes(test))).toHaveLength(4);
  expect(sourcesIn(text)).toHaveLength(4);
});

it("offers an isolated test in place of one that passes here and deletes files at home", async () => {
  const source = `import os, shutil
def clean(force: bool):
    if not force:
        return "kept"
    if os.path.isdir("build"):
        shutil.rmtree("build")
    return "clean"
`;
  const { text } = await generate(source.replace(/ +if os.*\n.*\n/, ""), "");
  const shown = await generate(source, text);
  expect(shown).toMatchObject({
    text,
    updates: [{ kind: "unsafe", changes: [{ test: "test_clean_returns_clean" }] }],
  });
  const updated = await generate(source, text, { update: true });
  expect(sourcesIn(updated.text).filter((test) => !test.includes("scratch_folders"))).toEqual([
    sourcesIn(text)[0],
  ]);
});

it("leaves out a test that only CPython refuses, and says so", async () => {
  const spoiling: Sandbox = {
    ...sandbox,
    request: (op, request, options) =>
      sandbox.request(op, request, {
        ...options,
        onEvent: (event) => {
          const { test } = event as { test?: { body: string[] } };
          if (op === "solve" && test?.body.join().endsWith("== 7")) test.body.push("break");
          options?.onEvent?.(event);
        },
      }),
  };
  const { text, notes, failing } = await generate(SHIP, "", { sandbox: spoiling });
  expect([sourcesIn(text).length, failing]).toEqual([4, []]);
  expect(notes).toEqual([expect.stringContaining("valid Python")]);
});
