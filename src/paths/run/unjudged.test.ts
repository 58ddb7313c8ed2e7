import { expect, test } from "vitest";
import { analysisOf, parse, runOn } from "../../../test/core";
import type { Criterion } from "../criteria/names";
import { describeWalks } from "./explain";
import { judgeRequirements } from "./requirements";
import type { Run } from "./run";
import { judge, statusOf } from "./verdicts";

const testOf = (body: string) =>
  `import itertools, os, random\nfrom subject import f\ndef test_it():\n    ${body}\n`;
const runOf = (source: string, body: string) => runOn(source, testOf(body), { seconds: 60 });

/** Checks on the way that marking gives the same as the page and the command. */
function statuses(source: string, run: Run, criterion: Criterion = "minimal"): string[] {
  const analysis = analysisOf(source, "f", { criterion });
  const verdicts = judge(analysis, run, parse(""));
  const shown =
    verdicts.requirements?.map(({ status }) => status) ??
    analysis.paths.map((path) => statusOf(verdicts, path));
  expect(judgeRequirements(analysis, run).map(({ status }) => status)).toEqual(
    shown.map((status) => status.replace("followed", "met")),
  );
  return shown;
}

const flags = (count: number) =>
  `def f(bits):\n    n = 0\n${Array.from({ length: count }, (_, bit) => `    if bits & ${2 ** bit}:\n        n += 1\n`).join("")}    if bits < 0:\n        return -1\n    return n\n`;

test("a call is judged however many came before it", async () => {
  const source = "def f(x):\n    if x < 0:\n        return 0\n    return 1\n";
  const run = await runOf(source, "for x in range(200_001, -2, -1): f(x)");
  expect(statuses(source, run)).toEqual(["followed", "followed"]);
  expect(run.tests[0].traces).toHaveLength(2);
});

test("hundreds of distinct calls are all judged", async () => {
  const run = await runOf(flags(9), "for bits in range(-512, 512): f(bits)");
  expect(new Set(statuses(flags(9), run, "all"))).toEqual(new Set(["followed"]));
  expect(run.tests[0].unjudged).toBeUndefined();
});

test("past the room for traces, a path is unknown, and missed only if no call can have followed it", async () => {
  const source = flags(13);
  const run = await runOf(source, "for bits in range(2 ** 13): f(bits)");
  const { paths } = analysisOf(source, "f", { criterion: "all" });
  const found = statuses(source, run, "all");
  const returning = (text: string) => new Set(found.filter((_, index) => paths[index].result?.text === text));
  expect(returning("n")).toContain("unknown");
  expect(returning("n")).not.toContain("missed");
  expect(returning("-1")).toEqual(new Set(["missed"]));
  expect(describeWalks(judge(analysisOf(source), run, parse("")).tests[0])).toMatch(
    /not every call could be judged/,
  );
});

const LOOP = `def f(items):
    for item in items:
        if item & 1:
            a = 1
        if item & 2:
            a = 2
        if item & 4:
            a = 3
        if item == 8:
            return a
    if items is None:
        return -1
    return 0
`;

test("a call that is too long to keep leaves unknown what it may have done", async () => {
  const source =
    "def f(n):\n    for i in range(n):\n        pass\n    if n < 0:\n        return 0\n    return 1\n";
  const run = await runOf(source, "f(2_600_000)");
  const analysis = analysisOf(source, "f", { criterion: "all" });
  const verdicts = judge(analysis, run, parse(""));
  for (const path of analysis.paths)
    expect(statusOf(verdicts, path)).toBe(path.result?.text === "1" ? "unknown" : "missed");
  expect(describeWalks(verdicts.tests[0])).toBe("its call was too long to judge to the end");
});

test("a trace that has lost its data flow still shows its paths, and calls no late flow missed", async () => {
  const late = "[1, 0, 8]";
  const short = await runOf(LOOP, `f(${late})`);
  const long = await runOf(LOOP, `f(random.Random(1).choices(range(8), k=3000) + ${late})`);
  expect(long.tests[0].traces[0].lost).toBe("flows");
  expect(statuses(LOOP, long, "all")).not.toContain("unknown");
  const [few, many] = [statuses(LOOP, short, "all-uses"), statuses(LOOP, long, "all-uses")];
  expect(many).toContain("unknown");
  expect(many.filter((status, index) => status === "missed" && few[index] === "met")).toEqual([]);
});

test("calls of a copy of the source that has no probes are unknown", async () => {
  const run = await runOf(
    LOOP,
    "exec(compile(open('subject.py').read(), 'subject.py', 'exec'), names := {}); names['f']([])",
  );
  expect(new Set(statuses(LOOP, run))).toEqual(new Set(["unknown"]));
});
