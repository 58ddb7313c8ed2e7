import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { projectOf } from "../../test/core";
import type { RuntimeHost } from "./channel";
import { createSandbox, RuntimeUnavailable } from "./sandbox";
import { createZ3 } from "./z3/z3";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

type Message = [kind: string, text: string];

/** Each runtime loads at once, and answers each request with the next of these lists of messages. */
function scripted(...answers: Message[][]) {
  const kills: boolean[] = [];
  const host: RuntimeHost = (receive) => {
    const index = kills.push(false) - 1;
    const post = async (messages: Message[]) => {
      await Promise.resolve();
      for (const [kind, text] of messages) receive({ kind, text });
    };
    post([["ready", ""]]);
    return { send: () => void post(answers.shift() ?? []), kill: () => void kills.splice(index, 1, true) };
  };
  return { host, kills };
}

const REQUEST = { project: projectOf({ "a.py": "" }), tests: "a.py", killers: [], variants: [] };
const EVENT: Message = ["event", '{"type": "killers", "names": []}'];
const REPLY: Message = ["reply", '{"problem": null}'];
const CRASH: Message = ["crashed", "out of memory"];

test.each<Message>([
  ["reply", '{"problem": 1}'],
  ["event", '{"type": "forged"}'],
  ["reply", "{"],
])("an invalid %s ends the runtime: %s", async (...message) => {
  const { host, kills } = scripted([message, EVENT, REPLY]);
  const onEvent = vi.fn();
  await expect(createSandbox(host).request("mutants", REQUEST, { onEvent })).rejects.toThrow(
    "makes no sense",
  );
  expect(onEvent).not.toHaveBeenCalled();
  expect(kills).toEqual([true]);
});

test("a crash that earlier code may have caused is tried again, but not once there were events", async () => {
  const { host, kills } = scripted([REPLY], [CRASH], [REPLY], [EVENT, CRASH]);
  const sandbox = createSandbox(host);
  await sandbox.request("mutants", REQUEST);
  expect(await sandbox.request("mutants", REQUEST)).toEqual({ problem: null });
  await expect(sandbox.request("mutants", REQUEST)).rejects.toMatchObject({ reason: "crashed" });
  expect(kills).toEqual([true, true]);
});

test("silence and a stop each end the runtime, and the next request gets a new one", async () => {
  const { host, kills } = scripted([], [EVENT], [REPLY]);
  const [sandbox, stopper] = [createSandbox(host), new AbortController()];
  const silent = expect(sandbox.request("mutants", REQUEST)).rejects.toMatchObject({ reason: "hung" });
  await vi.runAllTimersAsync();
  await silent;
  const options = { signal: stopper.signal, onEvent: () => stopper.abort("stopped") };
  await expect(sandbox.request("mutants", REQUEST, options)).rejects.toBe("stopped");
  await sandbox.request("mutants", REQUEST);
  expect(kills).toEqual([true, true, false]);
});

test("a runtime that never loads is reported, and one that is closed meanwhile leaves no timer", async () => {
  const sandbox = createSandbox(() => ({ send() {}, kill() {} }));
  const failure = expect(sandbox.ready()).rejects.toThrow(RuntimeUnavailable);
  await vi.runAllTimersAsync();
  await failure;
  sandbox.ready();
  sandbox.close();
  expect(vi.getTimerCount()).toBe(0);
});

test("Z3 gives nothing for a crash, and answers the next script", async () => {
  const z3 = createZ3(scripted([CRASH], [["reply", "sat"]]).host);
  expect([await z3.ask("", 1), await z3.ask("", 1)]).toEqual([undefined, "sat"]);
});

test("Z3 is let go once it is idle, and comes back for the next script", async () => {
  const { host, kills } = scripted([["reply", "sat"]], [], [["reply", "unsat"]]);
  const z3 = createZ3(host, 5000);
  await z3.ask("", 1);
  await vi.advanceTimersByTimeAsync(4000);
  const slow = z3.ask("", 60);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(kills).toEqual([false]);
  await vi.advanceTimersByTimeAsync(1000);
  await slow;
  expect(await z3.ask("", 1)).toBe("unsat");
  await vi.advanceTimersByTimeAsync(5000);
  expect(kills).toEqual([true, true]);
});

test("quick work starts no spare, and stuck work has one ready by the time that it is stopped", async () => {
  const { host, kills } = scripted([REPLY], [EVENT], [REPLY]);
  const [sandbox, stopper] = [createSandbox(host, { keepSpare: true }), new AbortController()];
  await sandbox.request("mutants", REQUEST);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(kills).toEqual([false]);
  const stuck = sandbox.request("mutants", REQUEST, { signal: stopper.signal }).catch(String);
  await vi.advanceTimersByTimeAsync(1000);
  expect(kills).toEqual([false, false]);
  stopper.abort();
  await stuck;
  await vi.advanceTimersByTimeAsync(60_000);
  await sandbox.request("mutants", REQUEST);
  expect(kills).toEqual([true, false]);
});

test("a spare that was not needed is let go", async () => {
  const { host, kills } = scripted();
  const slowHost: RuntimeHost = (receive) => ({
    ...host(receive),
    send: () => void setTimeout(receive, 4000, { kind: REPLY[0], text: REPLY[1] }),
  });
  const reply = createSandbox(slowHost, { keepSpare: true }).request("mutants", REQUEST);
  await vi.advanceTimersByTimeAsync(4000);
  await reply;
  expect(kills).toEqual([false, false]);
  await vi.advanceTimersByTimeAsync(2000);
  expect(kills).toEqual([false, true]);
});
