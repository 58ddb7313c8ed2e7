import { expect, test } from "vitest";
import { fixture, runOn } from "../../../test/core";
import { inFolder, runNative } from "../../../test/native";
import { type Generated, generated, TESTS } from "../../../test/solving";

const tellingWork = 900_000;

async function covered(name: string): Promise<Generated> {
  const result = await generated(fixture(`solver/${name}.py`), { stallLimit: 500, tellingWork });
  expect([result.run.coverage.missed, result.run.coverage.missedBranches]).toEqual([[], []]);
  await inFolder({ "subject.py": result.source, [TESTS]: result.text }, (folder) => {
    const { status, output } = runNative(folder, ["pytest", "-q"]);
    expect(status, output).toBe(0);
  });
  return result;
}

/** The changes to the source on which all the tests still pass. */
async function unnoticed({ source, text }: Generated, changes: [string, string][]): Promise<string[]> {
  const passed: string[] = [];
  for (const [before, after] of changes) {
    expect(source).toContain(before);
    const { tests } = await runOn(source.replace(before, after), text);
    if (tests.every(({ outcome }) => outcome === "passed")) passed.push(after);
  }
  return passed;
}

test("inputs tell a function from simpler, wrong ones, and may be linked or made by another method", async () => {
  const result = await covered("telling");
  expect(result.text).toMatch(/\.links = \[\w/);
  expect(result.text).toMatch(/seal\.open\(seal\.close\(/);
  expect(result.text).toContain('pytest.raises(ValueError, match="broken seal")');
  expect(
    await unnoticed(result, [
      ["    return best\n", "    return sum(each for each in gains if each > 0)\n"],
      ["(price - left) / years", "(price - left) // years"],
      ["for other in station.links if", "for other in start.links if"],
    ]),
  ).toEqual([]);
});

test("trees branch, graphs have longer ways and a table of their edges, moments get a zone, and tuples names", async () => {
  const changes: [string, string][] = [
    ["max(depth(tree.left), depth(tree.right))", "depth(tree.left) + depth(tree.right)"],
    ["stack.extend(graph[node])", "seen.update(graph[node])"],
    ["paid + price_by_leg", "price_by_leg"],
  ];
  expect(await unnoticed(await covered("structures"), changes)).toEqual([]);
});

test("a real moment is still an instance of the frozen clock's class", async () => {
  const source = `from datetime import datetime
def age(born: datetime | int):
    if isinstance(born, datetime):
        return datetime.now().year - born.year
    return born + 1
`;
  const { run, text } = await generated(source, { pathsOnly: true, stallLimit: 500 });
  expect(run.coverage.missed).toEqual([]);
  expect(text).not.toContain("raises");
});

test("the frozen clock gives its moment in the zone that is asked for", async () => {
  const source = `from datetime import datetime, timedelta, timezone
def hours_ahead(hours: int):
    here = datetime.now(tz=timezone(timedelta(hours=hours % 12)))
    assert here == datetime.now(timezone.utc)
    return (here.replace(tzinfo=None) - datetime.now()).seconds // 3600 == hours % 12
`;
  const { text } = await generated(source, { stallLimit: 500 });
  expect(text).toMatch(/assert hours_ahead\(\d+\) is True/);
  expect(text).not.toMatch(/raises|False|Possible bug/);
});

test("an abstract class gets a small subclass, and no bug is claimed", async () => {
  const { text } = await covered("abstract_base");
  expect(text).toMatch(/class \w+\(Tank\):/);
  expect(text).not.toContain("Possible bug");
});

test("a generator is sent values, and the body of a `with` raises", async () => {
  const { text } = await covered("driven_generator");
  expect(text).toMatch(/\.send\(10\)/);
  expect(text).toMatch(/with rollback\(.*\n\s+raise KeyError/);
});

test("a float's subclass, a NaN and a generator's return value are pinned", async () => {
  const changes: [string, string][] = [
    ["k - 273", "k - 272.5"],
    ["Celsius(k - 273)", "float(k - 273)"],
    ['float("nan")', "0.0"],
    ["return n + 1", "return n"],
  ];
  expect(await unnoticed(await covered("unpinned_values"), changes)).toEqual([]);
});

test("an offset from UTC, and what an exception or an object holds, are pinned where a mutant changes them", async () => {
  const source = `from datetime import datetime, timedelta, timezone
class Refused(Exception):
    def __init__(self, code):
        self._code = code
class Ticket:
    made = 0
    def __init__(self, seat):
        Ticket.made += 1
        self.number, self.kind, self._seat = Ticket.made, "seat", seat
def noon(hours: int):
    return datetime(2020, 1, 1, 12, tzinfo=timezone(timedelta(hours=hours % 5 + 1)))
def book(options: dict):
    if options.get("closed"):
        error = Refused(410)
        raise error
    return Ticket(options.get("seat", 0) + 1)
`;
  const changes: [string, string][] = [
    ["% 5 + 1", "% 5 + 2"],
    ["410", "411"],
    ['options.get("seat", 0)', "0"],
  ];
  expect(await unnoticed(await generated(source, { stallLimit: 300, tellingWork }), changes)).toEqual([]);
});

const FARE =
  "def fare(age: int) -> int:\n    if age >= 65:\n        return 1\n    return 2 if age > 17 else 0\n";

test("both sides of each boundary are tested, each extra case says why, and paths only leaves them out", async () => {
  const all = await generated(FARE, { tellingWork });
  const shifts = ["64", "66"].map((age): [string, string] => ["65", age]);
  expect(await unnoticed(all, [...shifts, ["17", "16"], ["17", "18"]])).toEqual([]);
  expect(all.text).toMatch(/parametrize[\s\S]*age >/);
  expect((await generated(FARE, { pathsOnly: true })).run.tests).toHaveLength(2);
});

test("no input is outside the assumptions, and one that nothing meets is named", async () => {
  const source = `def half(n: int, m: int):
    """pre: n % 2 == 0"""
    if n % 2 or m < 100:
        raise SystemError
    return n // 2 + (m > 200)
`;
  const { text, run } = await generated(source, { assume: ["m >= 100"], stallLimit: 300 });
  expect(text).not.toContain("raises");
  expect(run.coverage.missed).toEqual([4]);
  await expect(generated(source, { assume: ["m > m"], stallLimit: 300 })).rejects.toThrow(
    /met the assumption `m > m`/,
  );
  await expect(generated(source, { assume: ["m = 1"] })).rejects.toThrow(/not a Python expression/);
});
