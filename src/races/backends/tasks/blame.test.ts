import { expect, test } from "vitest";
import { fixture, sandbox } from "../../../../test/core";
import { inFolder, nativePython, runNative } from "../../../../test/native";
import { modelOf } from "../../../../test/scenarios";
import { BUILT_IN_RACES } from "../../../examples/races";
import { contentionOf } from "../../scenarios/contention";
import { searchRaces } from "../../search/search";
import { exportTest } from "./export";
import { pythonExecutor } from "./python";

const RUNS = Number(process.env.PATHWISE_FUZZ ?? 1) * 200;
const OWN_ADAPTER = "import my_api as subject\nclass Adapter(subject.Api): pass";

async function search(net: string, adapter: string, text: string, maxRuns = RUNS) {
  const model = modelOf(net.replaceAll("; ", "\n"));
  const binding = { adapter, files: [{ path: "my_api.py", text }], subject: "my_api.py" };
  const options = { seconds: Infinity, secondsAfterFailure: 0, maxRuns };
  const report = await searchRaces(model, pythonExecutor(sandbox, model, binding), options);
  const messages = [...report.failures, ...report.errors].map(({ verdict }) => verdict.message);
  return { ...report, model, binding, said: [...messages, ...report.notes] };
}

const COUNTING = [fixture("races/counting.net"), fixture("races/counting_adapter.py")] as const;

test("a pool is never given back what it has not lent", async () => {
  const { said, conflicts } = await search(...COUNTING, fixture("races/pool_sound.py"), 3 * RUNS);
  expect(said).toEqual([]);
  expect(conflicts.covered).toBeGreaterThan(0);
});

test.each([
  ["pool_racy.py", "outcome"],
  ["pool_timeout_never_wakes.py", "liveness"],
])("%s fails on the same net, and the adapter is not blamed", async (file, layer) => {
  const { failures, errors } = await search(...COUNTING, fixture(`races/${file}`), 2000);
  expect(failures.map(({ verdict }) => verdict.layer)).toContain(layer);
  expect(errors).toEqual([]);
});

// A call that the net forbids gets a note, or else the exception is a failure.
test.each([
  [
    "a call that another has disabled",
    "place open = 1; transition send; read open; transition close; input open",
    "is_open = True\n  def send(self): assert self.is_open\n  def close(self):\n    assert self.is_open\n    self.is_open = False",
  ],
  [
    "a call whose cause takes time",
    "place stock; transition give; output stock; transition take; input stock",
    "n = 0\n  async def give(self):\n    await asyncio.sleep(0.1)\n    self.n += 1\n  def take(self):\n    assert self.n\n    self.n -= 1",
  ],
  [
    "a call whose cause was refused",
    "place stock; transition give; output stock; transition fail; api call give raises OSError; transition take; input stock",
    "n = tries = 0\n  def give(self):\n    self.tries += 1\n    if self.tries % 2: raise OSError\n    self.n += 1\n  def take(self):\n    assert self.n\n    self.n -= 1",
  ],
])("the search does not make %s", async (_, net, body) => {
  const { said, runs } = await search(net, OWN_ADAPTER, `import asyncio\nclass Api:\n  ${body}`);
  expect(said).toEqual([]);
  expect(runs).toBeGreaterThan(10);
});

test("a net that never lets two calls compete says so", async () => {
  const adapter = "import my_api as subject\nclass Adapter(subject.Lock): pass";
  const [net, lock] = [fixture("races/lock.net"), fixture("races/nolock.py")];
  const { said, uncontested } = await search(net, adapter, lock, 20);
  expect(said).toEqual([expect.stringContaining("No two calls competed in acquire")]);
  expect(uncontested).toEqual(["acquire"]);

  const refusing = net.replace("transition acquire", "$&\napi call acquire else raises Busy");
  expect((await search(refusing, adapter, lock)).failures[0].verdict.allowed).toEqual(["Busy"]);
  expect(contentionOf(modelOf(net.replace("free = 1", "free = 100"))).uncontested).toEqual(["acquire"]);
  for (const { netText, name } of BUILT_IN_RACES)
    expect(contentionOf(modelOf(netText)), name).toMatchObject({ uncontested: [], timeouts: new Set() });
});

test("so does one whose capacity no scenario uses up", async () => {
  const roomy = COUNTING[0].replace("free = 2", "free = 100");
  const pool = fixture("races/pool_racy.py").replace("max_size=2", "max_size=100");
  const { said } = await search(roomy, COUNTING[1], pool, 30);
  expect(said).toEqual([expect.stringMatching(/^No two calls competed in acquire.*smaller capacity/)]);
});

const ACCOUNT = fixture("races/account.net");
const SOUND = fixture("races/account_sound.py");
const adapterWith = (reader: string, deposit = "return self.api.deposit(amount)") => `import my_api as subject
class Adapter:
    def set_up(self): self.api = subject.Account()
    def deposit(self, amount): ${deposit}
    async def withdraw(self, amount): return self.api.withdraw(amount)
    ${reader}`;
const READER = "def balance(self): return self.api.balance()";

test.each([READER, `async ${READER}`, "async def balance(self): return await self.api.balance()"])(
  "an async reader is awaited: %s",
  async (reader) => {
    expect((await search(ACCOUNT, adapterWith(reader), SOUND, 40)).said).toEqual([]);
  },
);

test.each([
  [
    adapterWith("def balance(self): return bool(self.api.balance())"),
    "balance does not await Account.balance() on line 6.",
  ],
  [
    adapterWith("def balance(self): return [self.api.balance()]"),
    "balance does not await Account.balance() on line 6.",
  ],
  [adapterWith(READER, "self.api.deposit(amount)"), "deposit does not await Account.deposit() on line 4."],
])("a coroutine that the adapter drops is its mistake, and no race (%#)", async (adapter, message) => {
  expect((await search(ACCOUNT, adapter, SOUND, 40)).said).toEqual([message]);
});

test("an async reader and an async invariant show a fault, in the search and in the exported test", async () => {
  const slow = SOUND.replace("return self._balance", "await asyncio.sleep(1)\n            $&");
  const wrong = slow.replace("+= amount", "+= 2 * amount");
  const { failures, model, binding } = await search(ACCOUNT, adapterWith(READER), wrong);
  expect(failures[0].verdict).toMatchObject({ layer: "invariant", operation: "balance" });
  const checking = adapterWith(
    `${READER}\n    async def invariant(self): assert await self.api.balance() < 2`,
  );
  expect((await search(ACCOUNT, checking, SOUND)).said[0]).toContain("An invariant of the adapter is broken");
  if (!nativePython) return;
  const files = {
    "my_api.py": wrong,
    "mended.py": slow,
    "test_wrong.py": exportTest(model, binding, failures[0]),
    "test_mended.py": exportTest(model, binding, failures[0]).replace("import my_api", "import mended"),
  };
  const { output } = await inFolder(files, (folder) => runNative(folder, ["pytest", "-v"]));
  expect(output).toMatch(/test_wrong.py::\w+ FAILED/);
  expect(output).toMatch(/test_mended.py::\w+ PASSED/);
});

test("a reader that waits for a lock which the test holds is passed over", async () => {
  const net = `${fixture("races/lock.net")}; transition seen; api observe size returns 0`;
  const code = `import asyncio
class Api:
  def set_up(self): self.lock = asyncio.Lock()
  async def acquire(self): await self.lock.acquire()
  def release(self): self.lock.release()
  async def size(self):
    async with asyncio.timeout(5), self.lock: return 0`;
  const { verdicts, runs } = await search(net, OWN_ADAPTER, code, 20);
  expect(verdicts.pass).toBe(runs);
});
