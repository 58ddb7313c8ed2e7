import { expect, test } from "vitest";
import { analysisOf, parse, runOn } from "../../../test/core";
import { CRITERIA } from "../criteria/names";
import { describePath } from "../path";
import { describeStray } from "./explain";
import { judge } from "./verdicts";

const FEE = `def fee(days, member):
    total = 5 if member else 9
    if days > 30 and not member:
        total += 20
    if days > 7 or member:
        return total + days
    return total
`;
const CALLS = ["fee(0, False)", "fee(0, True)", "fee(8, False)", "fee(31, False)", "fee(31, True)"];
const SETTINGS = CRITERIA.flatMap((criterion) => [false, true].map((split) => ({ criterion, split })));

function fileOf(tests: { docstring: string; call: string }[]): string {
  const each = tests.map(
    ({ docstring, call }, index) => `def test_fee_${index}():\n    """${docstring}"""\n    ${call}\n`,
  );
  return `from subject import *\n${each.join("")}`;
}

async function remarks(source: string, tests: string, settings = SETTINGS): Promise<string[]> {
  const run = await runOn(source, tests);
  return settings.flatMap((options) =>
    judge(analysisOf(source, "fee", options), run, parse(tests)).tests.flatMap(({ stray }) =>
      stray ? [describeStray(stray)] : [],
    ),
  );
}

/** A right test for each path that some call follows, in each list of whole paths. */
async function rightTests(isDescribed: boolean): Promise<string> {
  const run = await runOn(FEE, fileOf(CALLS.map((call) => ({ docstring: "", call }))));
  const lists = SETTINGS.filter(({ criterion }) => ["minimal", "basis", "all"].includes(criterion));
  const tests = lists.flatMap((options) => {
    const analysis = analysisOf(FEE, "fee", options);
    return judge(analysis, run, parse("")).tests.flatMap(({ followed }, index) =>
      analysis.paths
        .filter(({ id }) => followed.includes(id))
        .map((path) => ({
          docstring: `Path ${path.id}${isDescribed ? `: ${describePath(path)}` : ""}`,
          call: CALLS[index],
        })),
    );
  });
  expect(tests.length).toBeGreaterThan(15);
  return fileOf(tests);
}

test.each([true, false])(
  "a right test strays under no criterion, split or not (described: %s)",
  async (isDescribed) => {
    expect(await remarks(FEE, await rightTests(isDescribed))).toEqual([]);
  },
);

test("an if above makes no right test a stray", async () => {
  const edited = FEE.replace("\n", "\n    if days < 0:\n        raise ValueError\n");
  expect(await remarks(edited, await rightTests(true))).toEqual([]);
  expect((await remarks(edited, await rightTests(false))).join()).not.toMatch(/Meant for|left it/);
});

const PLAIN = [{ criterion: "minimal", split: false } as const];

test("a wrong test is told by its description, whatever its number", async () => {
  const docstring = "Path 9: days > 30 and not member, days > 7 or member -> total + days";
  expect(await remarks(FEE, fileOf([{ docstring, call: "fee(30, False)" }]), PLAIN)).toEqual([
    expect.stringMatching(/^Meant for path 1, but left it at line 3: .*with days = 30\.$/),
  ]);
});

test("a test of a function with a longer name is not held to this one's paths", async () => {
  const source =
    "def fee(x):\n    if x:\n        return 1\ndef late_fee(x):\n    fee(not x)\n    if x:\n        return 1\n";
  const tests = 'from subject import *\ndef test_late_fee():\n    """Path 1: x -> 1"""\n    late_fee(1)\n';
  expect(await remarks(source, tests, PLAIN)).toEqual([]);
});
