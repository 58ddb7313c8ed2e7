import { expect, test } from "vitest";
import { fixture, sandbox } from "../../../../test/core";
import { inFolder, nativePython, runNative } from "../../../../test/native";
import { modelOf } from "../../../../test/scenarios";
import { searchRaces } from "../../search/search";
import { exportTest } from "./export";
import { pythonExecutor } from "./python";

const LEASES = fixture("races/leases.net");
const timingOut = (api: string, more = "") =>
  `${LEASES}\ntransition gives_up\napi ${api} raises TimeoutError\ninput waiting: (task, lease)\n${more}`;
const NETS = {
  "says nothing of a timeout": LEASES,
  "allows a timeout": timingOut("may resume acquire"),
  "demands a timeout": timingOut("resume acquire"),
};

const SOUND = fixture("races/pool_timeout_sound.py");
const WAIT = "await asyncio.wait_for(waiter, timeout=30)";
const waiting = (...lines: string[]) => SOUND.replace(WAIT, lines.join(`\n${" ".repeat(16)}`));
const neverWaking = (pool: string) => pool.replace("append(conn)\n        self._wake()", "append(conn)");
const POOLS = {
  wait_for: SOUND,
  "asyncio.wait": waiting(
    "if not (await asyncio.wait([waiter], timeout=0.005))[0]: waiter.cancel(); raise TimeoutError",
  ).replace(
    "except BaseException:\n                self._wake()",
    "except BaseException:\n                waiter.cancel()\n                self._wake()",
  ),
  call_later: waiting(
    "waiter.get_loop().call_later(5, lambda w=waiter: w.done() or w.set_exception(TimeoutError()))",
    "await waiter",
  ),
  "a count of polls": waiting(
    "for _ in range(8):",
    "    if waiter.done(): break",
    "    await asyncio.sleep(0.1)",
    "if not waiter.done(): raise TimeoutError",
  ).replace(
    "except BaseException:\n                self._wake()",
    "except BaseException:\n                waiter.cancel()\n                self._wake()",
  ),
};

function open(net: string, text: string, adapter = fixture("races/leases_adapter.py"), path = "my_api.py") {
  const model = modelOf(net);
  const binding = { adapter, files: [{ path, text }], subject: path };
  const search = (maxRuns: number) =>
    searchRaces(model, pythonExecutor(sandbox, model, binding), {
      seconds: Infinity,
      secondsAfterFailure: 0,
      maxRuns,
    });
  return { model, binding, search };
}

const RUNS = Number(process.env.PATHWISE_FUZZ ?? 1) * 100;

test.each(Object.entries(NETS))(
  "where the net %s, a sound pool passes, and one that wakes nobody fails in liveness",
  async (_, net) => {
    const files: Record<string, string> = {};
    for (const [at, [name, text]] of Object.entries(POOLS).entries()) {
      const sound = open(net, text, undefined, `sound${at}.py`);
      const { failures, errors, notes } = await sound.search(RUNS);
      expect(
        [...failures, ...errors].map(({ verdict }) => verdict.message),
        name,
      ).toEqual([]);
      expect(notes, name).toEqual([]);

      const faulty = open(net, neverWaking(text), undefined, `faulty${at}.py`);
      const found = await faulty.search(3000);
      expect(found.errors, name).toEqual([]);
      expect(new Set(found.failures.map(({ verdict }) => verdict.layer)), name).toEqual(
        new Set(["liveness"]),
      );
      const [failure] = found.failures;
      expect(failure.verdict, name).toMatchObject({ operation: "acquire", allowed: ["ok"] });
      for (const { binding } of [sound, faulty]) {
        files[binding.subject] = binding.files[0].text;
        files[`test_${binding.subject}`] = exportTest(faulty.model, binding, failure);
      }
    }
    if (!nativePython) return;
    const { output } = await inFolder(files, (folder) => runNative(folder, ["pytest", "-v"]));
    expect(output.match(/test_faulty\d.py::\w+ FAILED/g), output).toHaveLength(4);
    expect(output.match(/test_sound\d.py::\w+ PASSED/g), output).toHaveLength(4);
  },
);

const SLOW_TO_RELEASE = `import asyncio
class Pool:
    def __init__(self): self.free = asyncio.Semaphore(2)
    async def acquire(self): await asyncio.wait_for(self.free.acquire(), 0.05)
    async def release(self, connection):
        await asyncio.sleep(0.01)
        self.free.release()`;

test("time that passes while a release is under way does not excuse a later timeout", async () => {
  const adapter = fixture("races/leases_adapter.py").replace("self.api.release", "return $&");
  const net = NETS["allows a timeout"];
  expect((await open(net, SLOW_TO_RELEASE, adapter).search(RUNS)).verdicts.pass).toBe(RUNS);
  const silent = SLOW_TO_RELEASE.replace("self.free.release()", "self.free._value += 1");
  const { failures } = await open(net, silent, adapter).search(3000);
  expect(failures[0].verdict.message).toContain("was never woken, and timed out");
});

test.each([
  ["says nothing of a timeout", 5],
  ["demands a timeout", 600],
])("where the net %s, a pool that polls for %i s passes", async (net, seconds) => {
  const polling = `import asyncio
class Pool:
    used = 0
    async def acquire(self):
        loop = asyncio.get_running_loop()
        end = loop.time() + ${seconds}
        while self.used == 2:
            if loop.time() > end: raise TimeoutError
            await asyncio.sleep(0.1)
        self.used += 1
    def release(self, connection): self.used -= 1`;
  expect((await open(NETS[net], polling).search(30)).verdicts.pass).toBe(30);
});

const LOOKING_AGAIN = `import asyncio, contextlib
class Pool:
    def __init__(self): self.free, self.freed = 2, asyncio.Event()
    async def acquire(self):
        for _ in range(20):
            if self.free:
                self.free -= 1
                return
            self.freed.clear()
            with contextlib.suppress(TimeoutError): await asyncio.wait_for(self.freed.wait(), 0.5)
        raise TimeoutError
    def release(self, connection):
        self.free += 1
        self.freed.set()`;

test("a waiter that looks again after its timeout does not hide a lost wake-up", async () => {
  const net = NETS["allows a timeout"];
  const late = LOOKING_AGAIN.replace(
    "def release(self, connection):",
    "$& asyncio.get_running_loop().call_later(0.7, self.put_back)\n    def put_back(self):",
  );
  const sound = open(net, LOOKING_AGAIN, undefined, "sound.py");
  expect((await sound.search(RUNS)).verdicts.pass).toBe(RUNS);
  expect((await open(net, late).search(RUNS)).verdicts.pass).toBe(RUNS);

  const faulty = open(net, LOOKING_AGAIN.replace("self.freed.set()", ""), undefined, "faulty.py");
  const [failure] = (await faulty.search(600)).failures;
  expect(failure.verdict.message).toContain("went on only when its timeout expired");
  if (!nativePython) return;
  const files = [sound, faulty].flatMap(({ binding }) => [
    [binding.subject, binding.files[0].text],
    [`test_${binding.subject}`, exportTest(faulty.model, binding, failure)],
  ]);
  const { output } = await inFolder(Object.fromEntries(files), (folder) =>
    runNative(folder, ["pytest", "-v"]),
  );
  expect(output).toMatch(/test_faulty.py::\w+ FAILED.*test_sound.py::\w+ PASSED/s);
});

test("a timeout's own fault is found where the net allows one", async () => {
  const leaky = SOUND.replace(
    "except BaseException:\n                self._wake()",
    "except TimeoutError:\n                self._size -= 1\n                raise\n            except BaseException:\n                self._wake()",
  );
  const { failures } = await open(NETS["allows a timeout"], leaky).search(3000);
  expect(failures[0].verdict).toMatchObject({ layer: "outcome", seen: "ok" });
});

test("a call that raises TimeoutError without waiting has not timed out", async () => {
  const { failures } = await open(LEASES, waiting("raise TimeoutError")).search(300);
  expect(failures[0].verdict).toMatchObject({ layer: "outcome", seen: "TimeoutError" });
});

test("a pool that counts a connection only once it is open is found behind its timeout", async () => {
  const racy = fixture("races/pool_racy.py").replace("await waiter", WAIT);
  const { failures } = await open(LEASES, racy).search(300);
  expect(failures[0].verdict).toMatchObject({ layer: "outcome", allowed: ["blocked"] });
});

const BATCHER = `identity Task
place queued: Task
transition submit
  api call submit blocks
  with task = fresh(Task)
  output queued: task
transition sent
  api resume submit
  input queued: task
transition dropped
  api cancel submit
  input queued: task`;

test.each([
  "with contextlib.suppress(TimeoutError): await asyncio.wait_for(asyncio.Event().wait(), 2)",
  "sent = asyncio.Event(); asyncio.get_running_loop().call_later(2, sent.set); await sent.wait()",
])("a timer expires where the net lets a call end by itself: %s", async (body) => {
  const code = `import asyncio, contextlib\nclass Api:\n  async def submit(self):\n    ${body}`;
  const adapter = "import my_api as subject\nclass Adapter(subject.Api): pass";
  const { verdicts } = await open(BATCHER, code, adapter).search(30);
  expect(verdicts.pass).toBe(30);
});
