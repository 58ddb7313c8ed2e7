import { describe, expect, test } from "vitest";
import { fixture, sandbox } from "../../../test/core";
import { inFolder, nativePython, runNative } from "../../../test/native";
import { racesIn } from "../../../test/threads";
import { printNet } from "../../nets/text/print";
import { canRunThreads } from "../../runtime/node/host";
import { isVacuous } from "../search/findings";
import { notesOf } from "./repair";

const subject = (name: string) => fixture(`races/${name}.py`);
const BANK_MENDED = subject("bank_racy")
  .replace("= 0", "= 0\n        self._lock = asyncio.Lock()")
  .replace(/( {8}seen.*\n)(.*\n)(.*\n)/, "        async with self._lock:\n    $1    $2    $3");

function native(text: string, source: string) {
  return inFolder({ "test_race.py": text, "subject_file.py": source }, (folder) =>
    runNative(folder, ["pytest", "-q"]),
  );
}

describe("a class for tasks, with no net", { tags: ["slow"] }, () => {
  test.each([
    [
      "bank_racy",
      BANK_MENDED,
      /^get ends up as 1, but .* it is 2: (\w) used balance on line 9, and \w set Account.balance = 1 before \1/,
    ],
    [
      "pool_racy",
      subject("pool_sound"),
      /acquire\(\) returned True, but if the calls come one at a time it waits: .*_size/,
    ],
    [
      "pool_timeout_never_wakes",
      subject("pool_timeout_sound"),
      /acquire\(\) (is never woken|waits for ever)/,
    ],
  ])("%s has its race, whose test passes once it is mended", async (name, mended, sentence) => {
    const { summary, test: text } = await racesIn(sandbox, subject(name));
    expect(summary).toMatch(sentence);
    expect((await racesIn(sandbox, mended)).report.failures).toEqual([]);
    if (!nativePython) return;
    expect((await native(text, subject(name))).output).toMatch(/does not allow the run to end.*1 failed/s);
    expect((await native(text, mended)).output).toContain("1 passed");
  });

  test("its net has a place for each field, formulas, and its bounds", async () => {
    const { learned, report } = await racesIn(sandbox, subject("account_sound"));
    expect(report).toMatchObject({ failures: [], errors: [], notes: [] });
    const text = printNet(learned.net);
    expect(text).toMatch(/^# Learned from the code of Account.*\n# .* 13 states.* up to 6 calls/);
    expect(text).toContain("output balance: balance - amount");
    expect(text).toMatch(/raises Overdrawn else unknown\n.*\n {2}guard balance < amount\n/);
  });

  test("a release that needs the holder's own task is made there, and only after an acquire", async () => {
    const { learned, report } = await racesIn(
      sandbox,
      `import asyncio
class Door:
    def __init__(self):
        self._lock, self._owner = asyncio.Lock(), None
    async def come_in(self):
        await self._lock.acquire()
        self._owner = asyncio.current_task()
    def go_out(self):
        assert self._owner is asyncio.current_task()
        self._owner = None
        self._lock.release()
`,
    );
    expect(learned.subject.operations.map(({ name, release }) => [name, release])).toEqual([
      ["come_in", "go_out"],
      ["go_out", null],
    ]);
    expect(report.failures).toEqual([]);
    expect(report.overlaps).toBeGreaterThan(100);
  });

  test.each(["Barrier(2)", "Queue(1)", "Semaphore(2)"])(
    "asyncio's %s is not accused, though its waiters act on each other",
    async (make) => {
      const { report } = await racesIn(sandbox, "import asyncio", { make: `asyncio.${make}` });
      expect(report).toMatchObject({ failures: [], errors: [], runs: 400 });
    },
  );

  test("the user's invariant is checked, and one that names nothing is refused", async () => {
    const sound = subject("pool_sound");
    const { summary } = await racesIn(sandbox, sound, { invariants: ["self.in_use < 2"] });
    expect(summary).toMatch(/^An invariant is broken: .*in_use < 2/);
    await expect(racesIn(sandbox, sound, { invariants: ["in_use < 2"] })).rejects.toThrow(
      /write self.in_use/,
    );
    await expect(racesIn(sandbox, sound, { invariants: ["self.used < 2"] })).rejects.toThrow(
      /The invariant self.used < 2 raises AttributeError/,
    );
  });

  const client = (limit: string) => `import asyncio
class Client:
    def __init__(self):
        self.active = self.peak = self.served = 0
    async def fetch(self):
        ${limit}
        self.active += 1
        self.peak = max(self.peak, self.active)
        served = self.served
        await asyncio.sleep(0.1)
        self.served += 1
        self.active -= 1
`;
  const SINGLE_FLIGHT = `import asyncio
class Loader:
    def __init__(self):
        self._flights, self.loads = {}, 0
    async def _load(self, key):
        self.loads += 1
        await asyncio.sleep(0.1)
        del self._flights[key]
        return key
    async def get(self, key: str):
        if key not in self._flights:
            self._flights[key] = asyncio.create_task(self._load(key))
        return await self._flights[key]
`;

  test.each([
    ["a peak", client("pass"), /peak is left out: it tells how calls have overlapped, as seen in active/],
    ["a bulkhead", client("if self.active > 1: raise OverflowError"), /fetch looks at active/],
    ["a shared load", SINGLE_FLIGHT, /get looks at _flights/],
  ])("%s is meant to depend on overlap", async (_, source, note) => {
    const { learned, report } = await racesIn(sandbox, source, { runs: 200 });
    expect(report).toMatchObject({ failures: [], errors: [] });
    expect(learned.subject.notes.join()).toMatch(note);
  });

  test.each([
    [client("pass").replace("self.served += 1", "self.served = served + 1"), /^served ends up as 1/],
    [client("assert not self.active"), /raised AssertionError/],
  ])("a gauge excuses no other fault: %#", async (source, sentence) => {
    expect((await racesIn(sandbox, source)).summary).toMatch(sentence);
  });

  test("names need not be ASCII", async () => {
    const source = subject("bank_racy").replaceAll("balance", "größe").replace("def get", "def 残高");
    expect((await racesIn(sandbox, source)).summary).toMatch(/^残高 ends up as 1.* used größe on line 9/);
  });

  test("calls that never wait cannot overlap, which is no pass", async () => {
    const { report } = await racesIn(
      sandbox,
      "class Tally:\n    n = 0\n    async def add(self):\n        self.n += 1\n",
    );
    expect(isVacuous(report)).toBe(true);
    expect(report.notes.join()).toMatch(/No two calls ever overlapped.*no pass/);
  });
});

describe("a function that starts tasks", { tags: ["slow"] }, () => {
  const program = (ending: string) => `import asyncio
async def fetch(log, name, seconds):
    await asyncio.sleep(seconds)
    log.append(name)
async def both():
    log = []
    await asyncio.gather(fetch(log, "a", 0.1), fetch(log, "b", 0.2))
    return ${ending}
def main():
    return asyncio.run(both())
`;

  test.each(["both", "main"])("%s gives another result if a sleep lasts longer", async (functionName) => {
    const { summary, test: text } = await racesIn(sandbox, program("log"), { functionName });
    expect(summary).toContain("returned ['b', 'a'], but under another schedule it returns ['a', 'b']");
    const { report } = await racesIn(sandbox, program("sorted(log)"), { functionName });
    expect(report).toMatchObject({ failures: [], scenarios: [{ isExhaustive: true }] });
    if (!nativePython) return;
    expect((await native(text, program("log"))).output).toContain("1 failed");
    expect((await native(text, program("sorted(log)"))).output).toContain("1 passed");
  });

  test("one whose tasks all wait never returns", async () => {
    const { summary } = await racesIn(
      sandbox,
      "import asyncio\nasync def main():\n    await asyncio.gather(asyncio.Event().wait())\n",
    );
    expect(summary).toMatch(/^main\(\) never returns/);
  });
});

describe("what cannot be learned is named", () => {
  const withCall = (body: string) => `import asyncio, random, time
class Odd:
    def __init__(self):
        self._made = time.monotonic()
    async def act(self):
        await asyncio.sleep(0)
        ${body}
`;

  test.each([
    ["return random.random() < 0.5", /act is left out: it depends on chance/],
    ["return time.monotonic() - self._made > 60", /act is left out: it depends on the clock/],
    ['open("log.txt", "a").close()', /act is left out: it does I\/O, on log.txt/],
    ["while self._made: pass", /act is left out: it busy-waits/],
  ])("%s", async (body, message) => {
    await expect(racesIn(sandbox, withCall(body))).rejects.toThrow(message);
  });

  test("the other calls are still searched", async () => {
    const { learned, summary } = await racesIn(
      sandbox,
      `${subject("bank_racy")}\n    def pick(self):\n        return __import__("random").random()\n`,
    );
    expect(notesOf(learned.subject, learned.repairs)).toEqual([expect.stringMatching(/^pick is left out/)]);
    expect(summary).toMatch(/^get ends up as 1/);
  });

  test.each([
    [
      withCall("pass").replace("time.monotonic()", "1 / 0"),
      {},
      /No Odd could be made. Odd\(\) raises ZeroDivisionError.*--make/,
    ],
    [withCall("pass"), { make: "Odd(" }, /must be one Python expression/],
    [withCall("pass"), { make: "Even()" }, /names Even, which the file does not define/],
    [withCall("pass"), { className: "Even" }, /no class Even. It has Odd/],
    [withCall("pass"), { functionName: "Odd" }, /Odd is not a function/],
    [subject("threaded"), {}, /several classes to search: CounterRacy, Counter, .*--class/],
    ["def plain():\n    pass\n", {}, /no class with a public method/],
    [
      "import threading\nif __name__ == '__main__':\n    threading.Thread().start()\n",
      {},
      /Put those lines into a function/,
    ],
  ])("a subject that cannot be had: %#", async (source, options, message) => {
    await expect(racesIn(sandbox, source, options)).rejects.toThrow(message);
  });

  test.skipIf(canRunThreads())("threads say which versions can run them", async () => {
    await expect(racesIn(sandbox, subject("lost_update"))).rejects.toThrow(/stack switching.*Node from 24/);
  });
});
