import { describe, expect, test } from "vitest";
import { fixture } from "../../../../test/core";
import { inFolder, nativePython, runNative } from "../../../../test/native";
import { modelOf } from "../../../../test/scenarios";
import { newerNode, racesIn, threadSandbox } from "../../../../test/threads";
import { judgeRun } from "../../oracle/judge";
import { isLine, storyOf, turnsAfter } from "../../oracle/story";
import { needsFreeThreading } from "../../scenarios/switches";
import { describeReach } from "../../search/reach";
import { searchRaces } from "../../search/search";
import { pythonExecutor } from "../tasks/python";
import { isForThreads } from "./backend";

const THREADED = fixture("races/threaded.py");
const LOST_UPDATE = fixture("races/lost_update.py");
const TWENTY_TIMES = `import pytest, subject_file
@pytest.fixture(autouse=True, params=range(20))
def again(): pass
`;

/** The subject has been imported before, as it has beside other tests. */
async function twentyTimes(text: string, source: string): Promise<string | undefined> {
  const files = { "test_race.py": text, "conftest.py": TWENTY_TIMES, "subject_file.py": source };
  const { output } = await inFolder(files, (folder) => runNative(folder, ["pytest", "-q", "--tb=line"]));
  return output.match(/^(\d+ \w+(, )?)+(?= in )/m)?.[0];
}

test("code that imports threading and has nothing of asyncio is for threads", () => {
  expect(isForThreads(["import a as subject", "import os, threading"])).toBe(true);
  expect(isForThreads(["class Adapter:\n    async def get(self): ...", "from threading import Lock"])).toBe(
    false,
  );
  expect(isForThreads(["import a as subject", "# no threading"])).toBe(false);
});

describe.skipIf(!newerNode)("threads", { tags: ["slow"] }, () => {
  test.each([
    [
      { className: "CounterRacy" },
      THREADED,
      THREADED.replace("class CounterRacy:", "class Unused:").replace("class Counter:", "class CounterRacy:"),
      /add\(\) returned 1, but if the calls come one at a time it returns 2: \w used count on line 11/,
    ],
    [
      { className: "BankRacy" },
      THREADED,
      THREADED.replace("self._locks[giver], self._locks[taker]", "self._locks[0], self._locks[1]"),
      /^Deadlock: A waits on line 36 for a lock that B holds and B waits on line 36 for a lock that A holds.$/,
    ],
    [
      { className: "MailboxRacy" },
      THREADED,
      THREADED.replace("if not self._letters:", "while not self._letters:"),
      /take\(\) raised IndexError/,
    ],
    [
      { functionName: "run" },
      LOST_UPDATE,
      LOST_UPDATE.replace("count = 0", "count = 0\nlock = threading.Lock()").replace(
        /( {8}tmp.*\n)(.*\n)/,
        "        with lock:\n    $1    $2",
      ),
      /^run\(1\) returned 1, but under another schedule it returns 2/,
    ],
  ])(
    "%o has its race, whose test always fails, and always passes once it is mended",
    async (options, faulty, mended, sentence) => {
      const { summary, test: text } = await racesIn(threadSandbox, faulty, options);
      expect(summary).toMatch(sentence);
      const { report } = await racesIn(threadSandbox, mended, { ...options, runs: 150 });
      expect(report).toMatchObject({ failures: [], errors: [] });
      if (!nativePython) return;
      expect(await twentyTimes(text, faulty)).toBe("20 failed");
      expect(await twentyTimes(text, mended)).toBe("20 passed");
    },
  );

  test("a program's search says that it was exhaustive, and a thread's failed assert is a failure", async () => {
    const program = (wait: string) => `import threading, time
def main():
    done = []
    def check():
        assert done
    worker = threading.Thread(target=done.append, args=(1,))
    worker.start()
    ${wait}
    threading.Thread(target=check).start()
`;
    expect((await racesIn(threadSandbox, program("time.sleep(1)"))).summary).toMatch(
      /^A thread ended in AssertionError, on line 5/,
    );
    const { report } = await racesIn(threadSandbox, program("worker.join()"));
    expect(report.failures).toEqual([]);
    expect(describeReach(report, true)).toMatch(
      /^The search was exhaustive within its bound.* 2 preemptions/,
    );
  });

  test("the test of a file that is named like a test still fails", async () => {
    const { test: text } = await racesIn(threadSandbox, THREADED, { className: "CounterRacy" });
    if (!nativePython) return;
    const files = { "test_race.py": text.replaceAll("subject_file", "load_test"), "load_test.py": THREADED };
    expect((await inFolder(files, (folder) => runNative(folder, ["pytest", "-q"]))).output).toContain(
      "1 failed",
    );
  });

  test("six philosophers deadlock, though that takes five preemptions", async () => {
    const table = (order: string) => `import threading
def main():
    forks = [threading.Lock() for _ in range(6)]
    def eat(first, second):
        with forks[first], forks[second]:
            pass
    threads = [threading.Thread(target=eat, args=${order}((at, (at + 1) % 6))) for at in range(6)]
    for each in threads: each.start()
    for each in threads: each.join()
`;
    expect((await racesIn(threadSandbox, table("list"))).summary.match(/waits on line 5/g)).toHaveLength(6);
    expect((await racesIn(threadSandbox, table("sorted"), { runs: 60 })).report.failures).toEqual([]);
  });

  const classOf = (start: string, methods: string) =>
    `import threading, uuid\nclass Subject:\n    def __init__(self):\n        self._lock, self._data = threading.Lock(), ${start}\n${methods}`;

  test.each([
    [
      "only under the keys that the object starts with",
      "{'ann': threading.Lock(), 'bob': threading.Lock()}",
      `    def pay(self, giver, taker, amount):
        if giver == taker: raise ValueError
        with self._data[giver], self._data[taker]: return amount`,
      /^Deadlock/,
    ],
    [
      "only in a reader with arguments",
      "{}",
      `    def add(self, topic: str):
        if topic not in self._data: self._data[topic] = []
        self._data[topic].append(1)
    def count(self, topic: str):
        with self._lock: return len(self._data.get(topic, ()))`,
      /^count_of_\w ends up as 1/,
    ],
    [
      "in a call that returns a random id",
      "[1]",
      `    def book(self):
        if self._data[0] < 1: return None
        self._data[0] -= 1
        return str(uuid.uuid4())`,
      /book\(\) returned 'str', but .* 'NoneType'/,
    ],
    [
      "in a buffer that calls share",
      "[]",
      `    def pair(self, n: int):
        self._data.append(n)
        found = list(self._data)
        self._data.clear()
        return found`,
      /pair\(\d\) returned/,
    ],
  ])("a race shows %s", async (_, start, methods, sentence) => {
    expect((await racesIn(threadSandbox, classOf(start, methods))).summary).toMatch(sentence);
  });

  test.each([
    [
      "a gauge of calls under way",
      "0",
      `    def work(self):
        with self._lock: self._data += 1
        with self._lock: self._data -= 1
    def in_flight(self):
        with self._lock: return self._data`,
    ],
    [
      "a log of threads' names",
      "[]",
      `    def work(self):
        with self._lock:
            self._data.append(threading.current_thread().name)
            return list(self._data)`,
    ],
    [
      "a write to a list's attribute named lock",
      "type('Items', (list,), {})()",
      `    def work(self):
        with self._lock: self._data.lock = 1`,
    ],
  ])("%s is no race", async (_, start, methods) => {
    const { report } = await racesIn(threadSandbox, classOf(start, methods), { runs: 100 });
    expect(report).toMatchObject({ failures: [], errors: [], runs: 100 });
  });

  test("the user's choice of the next thread changes how the run ends", async () => {
    const { learned, run } = await racesIn(threadSandbox, THREADED, { className: "CounterRacy" });
    if (!run) throw new Error("There was no failure.");
    expect(needsFreeThreading(run.trace)).toBe(true);
    const story = storyOf(learned.model, run);
    const [read] = story.moments.filter(isLine);
    const turns = turnsAfter(run, story, read.entryIndex);
    const trials = turns.map(({ schedule }) => ({ scenario: run.scenario, schedule }));
    const verdicts = (await learned.executor(trials)).map(
      (trace, at) => judgeRun(learned.model, trials[at], trace).verdict.kind,
    );
    expect(verdicts).toEqual(turns.map(({ lane }) => (lane === read.lane ? "pass" : "semanticFailure")));
    expect(turns.map(({ lane }) => lane).sort()).toEqual(["A", "B"]);
  });

  test("a hand-written net works for a threaded class", async () => {
    const model = modelOf(
      "place count: int = 0\ntransition add\n  api call add returns m\n  with m = n + 1\n  input count: n\n  output count: m\n",
    );
    const failuresOf = async (name: string) => {
      const adapter = `import threaded as subject\nclass Adapter:\n    def set_up(self):\n        self.add = subject.${name}().add\n    def add(self): ...\n`;
      const executor = pythonExecutor(
        threadSandbox,
        model,
        { adapter, files: [{ path: "threaded.py", text: THREADED }] },
        true,
      );
      return (await searchRaces(model, executor, { seconds: Infinity, maxRuns: 40, usesThreads: true }))
        .failures;
    };
    expect(await failuresOf("CounterRacy")).toMatchObject([
      { verdict: { seen: "1", allowed: ["2"] }, schedule: { length: 2 } },
    ]);
    expect(await failuresOf("Counter")).toEqual([]);
  });

  test.each([
    [
      "a busy-wait",
      "def wait(self):\n        while not self.n: pass\n    def set(self): self.n = 1",
      /busy-waits/,
    ],
    [
      "a lock that is only tried",
      "def work(self):\n        if not self._lock.acquire(False): return False\n        self.n += 1\n        self._lock.release()\n        return True",
      /does not wait for a lock that is busy/,
    ],
    [
      "a thread that ticks by itself",
      "def tick(self):\n        while True:\n            time.sleep(0.1)\n            self.n += 1\n    tick, _tick = None, tick\n    def __new__(cls):\n        self = object.__new__(cls)\n        self.n = 0\n        threading.Thread(target=self._tick, daemon=True).start()\n        return self\n    def ping(self): pass",
      /n is left out: it changes by itself/,
    ],
    [
      "a clock",
      "def allow(self):\n        with self._lock:\n            is_due = time.time() > self.n + 60\n            self.n = time.time() if is_due else self.n\n            return is_due",
      /depends on the clock, which stands still/,
    ],
  ])("%s gets a note, and no false race", async (_, methods, note) => {
    const source = `import threading, time\nclass Sound:\n    def __init__(self):\n        self.n, self._lock = 0, threading.Lock()\n    ${methods}\n`;
    const { learned, report } = await racesIn(threadSandbox, source, { runs: 60 });
    expect(report.failures).toEqual([]);
    expect([...learned.subject.notes, ...report.notes].join()).toMatch(note);
  });

  test.each([
    ["visits", /visits ends up as 1/],
    ["seats", /book\(\) returned True/],
    ["transfers", /^Deadlock/],
  ])("the example %s shows its race, with the GIL too", async (name, sentence) => {
    const { summary, run } = await racesIn(threadSandbox, fixture(`../src/examples/threads/${name}.py`));
    expect(summary).toMatch(sentence);
    expect(needsFreeThreading(run?.trace ?? [])).toBe(false);
  });
});
