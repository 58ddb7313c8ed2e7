import { expect, test } from "vitest";
import { analysisOf, parse, projectOf, sandbox } from "../../../test/core";
import { runTests } from "../run/run";
import { killMutants } from "./killing";
import { mutantsOf } from "./mutants";

const TESTS = "test_subject.py";

/** Hunts the mutants that have these lines, and checks the new tests by ordinary runs. */
async function tryToKill(source: string, afters: string[], name?: string, seconds = 30) {
  const analysis = analysisOf(source, name);
  const all = mutantsOf(analysis.module, analysis.focal);
  const mutants = afters.flatMap((after) => all.findLast((each) => each.after === after) ?? []);
  expect(mutants).toHaveLength(afters.length);
  let text = "";
  const tests = {
    path: TESTS,
    read: () => text,
    write: (written: string) => {
      text = written;
    },
  };
  const misses = new Map<string, string>();
  const project = projectOf({ "subject.py": source });
  const onMiss = ({ after }: { after: string }, reason: string) => void misses.set(after, reason);
  const added = await killMutants(
    { sandbox, parse, project, analysis, tests, seconds, seed: 0, onMiss },
    mutants,
  );
  const passes = async (subject: string) => {
    const run = await runTests(sandbox, projectOf({ "subject.py": subject, [TESTS]: text }), TESTS);
    return run.tests.every(({ outcome }) => outcome === "passed");
  };
  if (added > 0) expect(await passes(source), text).toBe(true);
  for (const mutant of mutants.filter(({ after }) => !misses.has(after)))
    expect(await passes(mutant.text), mutant.key).toBe(false);
  return { text, added, misses };
}

test("a boundary is found through arithmetic, and one test serves for all that it kills", async () => {
  const source =
    "def fee(a: int, b: int) -> int:\n    if 3 * a + 7 > 90_001:\n        return b\n    return 0\n";
  const { text, added, misses } = await tryToKill(source, [
    "if 3 * a + 7 >= 90_001:",
    "if 3 * a + 8 > 90_001:",
  ]);
  expect([added, misses.size]).toEqual([1, 0]);
  expect(text).toMatch(/"""Kills the mutant with `if 3 \* a \+ 7 >= 90_001` for .*\n {4}assert fee\(29998, /);
});

test("state, output, yields and globals can all tell a mutant apart", async () => {
  const source = `count = 0
class Tank:
    def __init__(self, level: int): self.level = level
    def drain(self, amount: int) -> str:
        if amount < 50:
            self.level -= amount
        return "done"
def report(n: int):
    """Doc."""
    global count
    count += 1
    if n > 9:
        print("many")
    yield n + 1
`;
  const drain = await tryToKill(source, ["if amount <= 50:"], "Tank.drain");
  expect(drain.text).toMatch(/drain\(50\) == "done"\n {4}assert tank.level ==/);
  const report = await tryToKill(source, ["pass", "yield n + 2"], "report");
  expect(report.misses.size).toBe(0);
  expect(report.text).toContain("capsys");
});

test("a failed search adds nothing, and says how far it came", async () => {
  const source = `def larger(a: int, b: int) -> int:
    if a > b:
        return a
    if a > b:
        return -a
    return b
`;
  const { text, misses } = await tryToKill(source, ["if a >= b:", "return a"], undefined, 0.5);
  expect(misses.get("return a")).toMatch(/none reached this line/);
  expect(text).not.toContain("`return a`");
  const equivalent = await tryToKill(source.replace("-a", "a"), ["if a >= b:"], undefined, 1);
  expect([equivalent.text, [...equivalent.misses.values()]]).toEqual([
    "",
    [expect.stringMatching(/not proved/)],
  ]);
});
