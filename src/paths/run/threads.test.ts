import { describe, expect, test } from "vitest";
import { fixture, projectOf } from "../../../test/core";
import { generated } from "../../../test/solving";
import { newerNode, threadSandbox } from "../../../test/threads";
import { runTests } from "./run";

const PROGRAMS = `import threading
from concurrent.futures import ThreadPoolExecutor

def squares(n: int) -> list[int]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda x: x * x, [n, 3]))

def arrival() -> list[int]:
    seen = []
    threads = [threading.Thread(target=seen.append, args=(n,)) for n in (1, 2)]
    [each.start() for each in threads], [each.join() for each in threads]
    return seen

def forever() -> None:
    threading.Thread(target=threading.Event().wait).start()

def crossed() -> None:
    a, b = threading.Lock(), threading.Lock()
    def both(first, second):
        with first, second:
            pass
    threads = [threading.Thread(target=both, args=pair) for pair in ((a, b), (b, a))]
    [each.start() for each in threads], [each.join() for each in threads]
`;

const TESTS = `import asyncio, queue, threading, time, pytest

def test_a_sleeping_thread_is_alive():
    thread = threading.Thread(target=time.sleep, args=(3600,))
    thread.start()
    assert thread.is_alive()
    thread.join()

def test_a_busy_wait_ends():
    done = []
    threading.Timer(0.01, done.append, [1]).start()
    while not done:
        pass

def test_each_thread_has_its_own_local():
    data, seen = threading.local(), []
    data.x = 1
    thread = threading.Thread(name="other", target=lambda: seen.append((vars(data), threading.current_thread().name)))
    thread.start(), thread.join()
    assert (seen, data.x) == ([({}, "other")], 1)

def test_a_task_waits_for_a_thread():
    assert asyncio.run(asyncio.to_thread(time.sleep, 5)) is None

def test_deadlock():
    queue.Queue().get()

def test_endless():
    def spin():
        while True:
            pass
    thread = threading.Thread(target=spin)
    thread.start(), thread.join()

def test_after():
    with pytest.raises(queue.Empty):
        queue.Queue().get(timeout=60)
`;

describe.skipIf(!newerNode)("threads in the Paths view", { tags: ["slow"] }, () => {
  const testsOf = (source: string, only: string) =>
    generated(source, { only, host: threadSandbox, pathsOnly: true });

  test("a user's tests run as they do natively, and one that hangs costs only itself", async () => {
    const project = projectOf({ "subject.py": "", "test_subject.py": TESTS });
    const { tests } = await runTests(threadSandbox, project, "test_subject.py", { seconds: 1 });
    expect(tests.map(({ outcome }) => outcome).join(" ")).toBe(
      "passed passed passed passed failed timeout passed",
    );
    expect(tests[4].message).toContain("every thread is waiting");
  });

  test("a value is pinned only if it does not depend on the schedule", async () => {
    expect((await testsOf(PROGRAMS, "squares")).text).toMatch(/assert squares\(-?\d+\) == \[\d+, 9\]/);
    expect((await testsOf(PROGRAMS, "arrival")).text).toMatch(/assert (len|sorted|isinstance)\(/);
    expect((await testsOf(PROGRAMS, "arrival")).text).not.toMatch(/(arrival\(\)|result) == /);
    expect((await testsOf(fixture("races/lost_update.py"), "run")).text).toMatch(
      /assert isinstance\(run\(\d+\), int\)/,
    );
  });

  test.each([
    ["forever", /leaves a thread running/],
    ["crossed", /can hang under some schedules/],
  ])("%s gets no test that could hang at home", async (name, note) => {
    const { text, notes } = await testsOf(PROGRAMS, name);
    expect(text).not.toContain("def test");
    expect(String(notes)).toMatch(note);
  });
});
