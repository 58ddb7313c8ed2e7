import { describe, expect, test } from "vitest";
import { parse, sandbox } from "../../test/core";
import { played } from "../../test/net-exercise";
import { markTask } from "../classroom/marking/mark-task";
import type { Task } from "../classroom/schema";
import { type Answer, sourceOf } from "../classroom/task";
import { taskCodeOf } from "../classroom/task-code";
import { hasExercise } from "../workspace/exercises/exercise";
import { readWorkspace } from "../workspace/schema";
import { entryNamed } from "./catalogue";
import { LESSONS } from "./lessons";

/** Assertions to add to the starter, and an answer for each goal that takes one. */
interface Attempt {
  asserts?: string[];
  answers?: (Answer | undefined)[];
  /** Transitions to fire, as a run and as a scenario. */
  fires?: string;
  /** A whole test to add, and a piece of the source with what takes its place. */
  test?: string;
  edit?: [string | RegExp, string];
}

const PRIMES = "1 2 3 4\n1 2 5\n2 3 2\n2 3 4 2\n3 2 3\n3 2 5\n3 4 2 3\n3 4 2 5\n4 2 3 4";
const POSTAGE = ["postage(1, False, False) == 3", "postage(600, True, True) == 11"];

const BOTH_WAYS = ['may_enter(True, True, False) == "come in"', 'may_enter(False, True, False) == "sorry"'];
const DELIVERY = [
  '1, True, "collect") == 0',
  '50, False, "collect") == 0',
  '50, True, "express") == 5',
  '1, False, "express") == 9',
  '1, True, "standard") == 0',
  '50, False, "standard") == 0',
].map((rest) => `delivery(${rest}`);

/** For each task: the solution, a typical wrong attempt, and the hint that it must get for each goal. */
const COURSE: Record<string, [Attempt, Attempt, RegExp[]][]> = {
  paths: [
    [
      { asserts: ["late_fee(45, False) == 1000"] },
      { asserts: ["late_fee(45, True) == 450"] },
      [/all of its conditions/],
    ],
    [
      {
        asserts: ["late_fee(2, True) == 20", "late_fee(45, False) == 1000", "late_fee(2, False) == 50"],
        answers: ["1"],
      },
      { asserts: ["late_fee(2, True) == 20", "late_fee(45, False) == 1000"], answers: ["0"] },
      [/get as far as/, /Still missing: Path 4.*25 \* days/],
    ],
  ],
  branches: [
    [
      { asserts: ['greet("A", 20, True) == "Good evening, Dr A"'] },
      { asserts: ['greet("A", 9, True) == "Hello, Dr A"'] },
      [/Good evening/],
    ],
    [
      { asserts: ['greet("A", 9, False) == "Hello, A"'], answers: [undefined, "1"] },
      { asserts: ['greet("A", 9, True) == "Hello, Dr A"'], answers: [undefined, "2"] },
      [/not \(is_doctor\)/, /four paths/],
    ],
  ],
  basis: [
    [
      { answers: ["2", "4", "0 1 2 4 6 8\n0 1 2 3 4 6 8\n0 1 2 4 5 6 8\n0 1 2 4 6 7 8"] },
      { answers: ["1", "8", "0 1 2 4 6 8\n0 1 2 3 4 6 8\n0 1 2 4 5 6 8\n0 1 2 3 4 5 6 8"] },
      [/multiply/, /number of paths/, /combination of the paths before/],
    ],
    [
      { asserts: [...POSTAGE, "postage(600, False, False) == 5", "postage(1, True, False) == 6"] },
      { asserts: POSTAGE },
      [/just one decision flips/],
    ],
  ],
  infeasible: [
    [
      { answers: [["path 0-1-2-3-4-5-8", "path 0-1-2-3-4-6-7-8", "path 0-1-2-4-6-7-8"], "1"] },
      { answers: [["path 0-1-2-3-4-5-8"], "2"] },
      [/cannot all hold/, /visitor of 90/],
    ],
    [
      { asserts: ["admission(5) == 6", "admission(30) == 12", "admission(70) == 8"] },
      { asserts: ["admission(5) == 6", "admission(30) == 12", "admission(90) == 0"] },
      [/Path 4: not \(age < 16\), age >= 65/],
    ],
  ],
  loops: [
    [
      { answers: [PRIMES, "1 2 5\n1 2 3 4 2 3 4 2 5\n1 2 3 2 3 2 5"] },
      { answers: [`${PRIMES}\n1 2 3`, "1 2 5\n1 2 3 4 2 3 2 5"] },
      [/\[1, 2, 3\] is part of a longer/, /tours \[3, 2, 3\]/],
    ],
    [
      { asserts: ["count_frosts([]) == 0", "count_frosts([-1, -1]) == 2", "count_frosts([1, 1]) == 0"] },
      { asserts: ["count_frosts([-1, 1]) == 1"] },
      [/temperatures is empty/],
    ],
  ],
  flow: [
    [
      { answers: ["1 2 3\n1 2 4 5\n3 4 5\n3 4 2 3", "1 2 4 5\n1 2 3 4 2 3 4 5"] },
      { answers: ["1 2 3 4 5", "1 2 3 4 5"] },
      [/is not a du-path/, /total from node 1 to node 5/],
    ],
    [
      {
        asserts: [
          "bill(6, True, True) == 20",
          "bill(6, False, True) == 30",
          "bill(1, True, False) == 20",
          "bill(1, False, False) == 30",
        ],
      },
      { asserts: ["bill(6, False, True) == 30", "bill(1, True, False) == 20"] },
      [/rate from line \d to line \d/],
    ],
  ],
  logic: [
    [
      { answers: ["TTF\nTFF\nTFT\nFTF", ["TTF", "TFF"]] },
      { answers: ["TTT\nFFF", ["TTF", "TTT"]] },
      [/a alone changes/, /whatever `b` is/],
    ],
    [
      {
        asserts: [
          ...BOTH_WAYS,
          'may_enter(True, False, True) == "come in"',
          'may_enter(True, False, False) == "sorry"',
        ],
      },
      { asserts: BOTH_WAYS },
      [/`is_adult` alone changes/],
    ],
  ],
  partitions: [
    [
      {
        asserts: [
          "pytest.raises(ValueError, parking_fee, -1)",
          "[*map(parking_fee, [0, 30, 31, 180, 181])] == [0, 0, 200, 200, 900]",
        ],
        answers: [undefined, undefined, "180"],
      },
      {
        asserts: ["[*map(parking_fee, [10, 60, 500])] == [0, 200, 900]"],
        answers: [undefined, undefined, "181"],
      },
      [/a negative stay/, /charges too early/, /returns 900/],
    ],
  ],
  tables: [
    [{ asserts: [...DELIVERY, 'delivery(1, False, "standard") == 4'] }, { asserts: DELIVERY }, [/rule 6/]],
    [
      { asserts: DELIVERY, answers: ["16"] },
      { asserts: DELIVERY.slice(1), answers: ["a dozen"] },
      [/cannot be read as a number/, /speed == "collect" and/],
    ],
  ],
  states: [
    [
      {
        asserts: [
          '[(t := Turnstile()).push(), t.coin(), t.coin(), t.push()] == [False, "accepted", "returned", True]',
        ],
      },
      { asserts: ['[(t := Turnstile()).coin(), t.push()] == ["accepted", True]'] },
      [/push in locked/],
    ],
  ],
  bugs: [
    [
      { asserts: ["longest_streak([True]) == 1"], edit: ["return best", "return max(best, current)"] },
      { asserts: ["longest_streak([True, False]) == 1"] },
      [/first code goes wrong/, /longest_streak\(\[True\]\) gives 0, but the model solution gives 1/],
    ],
    [
      { edit: [/if vol.*/s, "return sorted([0, volume + step, 10])[1]"] },
      { edit: [/if vol.*/s, "return min(10, volume + step)"] },
      [/gives -1, but the model solution gives 0/],
    ],
  ],
  properties: [
    [
      {
        test: "@given(st.lists(st.integers(0, 9)))\ndef test_same(scores):\n    assert sorted(ranked(scores)) == sorted(scores)",
      },
      {},
      [/drops ties/],
    ],
  ],
  doubles: [
    [
      {
        test: 'def test_calls():\n    remind({"Ann": -1, "Bob": 0}, send := Mock())\n    send.assert_called_once_with("Ann", "Your book is overdue.")',
      },
      { test: 'def test_calls():\n    remind({"Ann": -1}, send := Mock())\n    send.assert_called_once()' },
      [/writes to everyone/],
    ],
  ],
  mutants: [
    [
      {
        asserts: [
          'outcome(39, False) == "fail"',
          'outcome(40, False) == outcome(69, False) == outcome(70, True) == "pass"',
          'outcome(70, False) == "merit"',
        ],
        answers: [undefined, "2"],
      },
      { answers: [undefined, "0"] },
      [/No test notices line 2.*mark <= 40/, /one cause/],
    ],
  ],
  prompts: [
    [{ answers: ["0", "1"] }, { answers: ["2", "0"] }, [/first failing assertion/, /7,200/]],
    [
      {
        asserts: [
          'parse_duration("xs") is None',
          '__import__("pytest").raises(ValueError, parse_duration, "1d")',
        ],
        answers: ["1"],
      },
      { asserts: ['parse_duration("xs") is None'], answers: ["2"] },
      [/it fails/, /Path 2.*raises ValueError/],
    ],
    [
      { answers: ["1", "1", "2"] },
      { answers: ["0", "0", "0"] },
      [/Look at Line/, /solver covers/, /intervals/],
    ],
  ],
  races: [
    [
      { fires: "ann_looks bob_looks ann_takes bob_takes", answers: [undefined, "1"] },
      { fires: "ann_looks ann_takes", answers: [undefined, "0"] },
      [/ends with sold, bob_browsing.*another order/, /look twice/],
    ],
    [
      { fires: "book book turn_away", answers: [undefined, "2"] },
      { fires: "book book refund", answers: [undefined, "0"] },
      [/state in which the fault matters/, /only where this one says/],
    ],
  ],
  threads: [
    [{ answers: ["1", "2"] }, { answers: ["0", "0"] }, [/both read/, /same value first/]],
    [{ answers: ["2", "0"] }, { answers: ["0", "1"] }, [/given up between/, /would hang/]],
    [{ answers: ["1", "2"] }, { answers: ["0", "0"] }, [/holds nothing/, /another thread/]],
    [{ edit: [/( +await.*\n)(.*\n)/, "$2$1"] }, { edit: ["0.1", "0"] }, [/take\(\) returned 1/]],
  ],
};

async function marksFor(task: Task, { asserts = [], answers = [], fires, test = "", edit }: Attempt) {
  const scripts = fires ? [played(fires)] : [];
  const tests = asserts.map((check, index) => `def test_mine_${index}():\n    assert ${check}\n`);
  const work = {
    tests: [task.starter, ...tests, test].join("\n\n"),
    files: edit && [{ path: task.source, text: sourceOf(task).replace(...edit) }],
    answers: Object.fromEntries(task.goals.map(({ id }, index) => [id, answers[index] ?? ""])),
    net: { text: "", runs: scripts, races: { scripts } },
  };
  return (await markTask({ sandbox, task, code: taskCodeOf(parse, task) }, work)).marks;
}

describe.each(LESSONS)("$title", { tags: ["slow"] }, ({ name, load }) => {
  test("its solution passes, and a typical wrong answer gets a hint", async () => {
    const workspace = readWorkspace(JSON.stringify(await load()), "lesson");
    const tasks = hasExercise(workspace) ? workspace.exercise.tasks : [];
    expect(entryNamed(`#lesson/${name}.`)?.name).toBe(name);
    expect(tasks).toHaveLength(COURSE[name]?.length || -1);
    for (const [index, [solution, mistake, hints]] of (COURSE[name] ?? []).entries()) {
      const task = tasks[index] as Task;
      expect(task.text).not.toBe("");
      expect(await marksFor(task, solution)).toMatchObject(task.goals.map(() => ({ share: 1 })));
      expect(await marksFor(task, mistake)).toMatchObject(
        hints.map((hint) => ({
          share: expect.toSatisfy((share) => share < 1),
          hint: expect.stringMatching(hint),
        })),
      );
    }
  });
});

test("the hint for counting four paths in the basis lesson does not say that there are four decisions", async () => {
  const [task] = (await entryNamed("#lesson/basis").load()).exercise.tasks;
  expect(taskCodeOf(parse, task).graph("minimal").complexity).toBe(3 + 1);
  expect((await marksFor(task, { answers: ["0"] }))[0].hint).toMatch(/^There are three decisions/);
});
