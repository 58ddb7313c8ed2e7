import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fixture, parse, sandbox } from "../../../test/core";
import {
  CHANNEL,
  exposing,
  LOCKS,
  netExercise,
  netHandIn,
  played,
  stepsOf,
} from "../../../test/net-exercise";
import type { NetDocument } from "../../races/net-document";
import type { Script } from "../../races/scenarios/scenario";
import { openTask, settle } from "../../workspace/exercises/exercise";
import { readHandIns } from "../../workspace/exercises/hand-ins";
import { forStudents } from "../../workspace/exercises/students-copy";
import { reviewTask } from "../authoring/review";
import type { Goal, GoalOf } from "../goals/kinds";
import { gradeAll } from "../grading/grade";
import { feedbackFor } from "../grading/report";
import { currentTask, type Exercise } from "../schema";

const DEADLOCK: GoalOf<"reach"> = { id: "dead", kind: "reach", points: 1, within: 2 };
const TWICE: GoalOf<"reach"> = { id: "twice", kind: "reach", points: 1, condition: "done == 2" };
const EARLY_END = played("set_up reserve close receive_awaits_permit");

function withRuns(...runs: string[]): NetDocument {
  return { ...LOCKS, runs: runs.map((run) => ({ steps: stepsOf(run) })) };
}

function withScripts(scripts: Script[], change: NetDocument["races"] = {}): NetDocument {
  return { ...CHANNEL, races: { ...CHANNEL.races, ...change, scripts } };
}

function grade(exercise: Exercise, ...documents: NetDocument[]) {
  const handIns = documents.map((net, index) => ({
    file: "hand-in",
    exercise: settle(netHandIn(exercise, `${index}`, net)),
  }));
  return gradeAll(exercise, handIns, { parse, sandboxes: [sandbox] });
}

async function marks(exercise: Exercise, document: NetDocument) {
  return (await grade(exercise, document))[0].tasks[0].marks;
}

async function review(goal: Goal, net: NetDocument) {
  const task = currentTask(netExercise(net, [goal]));
  return (await reviewTask({ sandbox, parse } as never, task, { tests: "", answers: {}, net })).goals[0];
}

describe("reaching a marking", () => {
  const exercise = netExercise(LOCKS, [DEADLOCK, TWICE]);

  test("each goal takes the best run, up to where it gets there", async () => {
    const runs = withRuns("take_a finish_a take_b finish_b take_a take_b", "take_b take_a");
    expect(await marks(exercise, runs)).toMatchObject([
      { share: 1, summary: "A run gets there in 2 steps." },
      { share: 1, summary: "A run gets there in 4 steps." },
    ]);
  });

  test("a run that is too long, or stops short, earns nothing and is told why", async () => {
    expect(await marks(exercise, withRuns("take_a finish_a take_a take_b"))).toMatchObject([
      { share: 0, summary: "A run gets there in 4 steps.", hint: expect.stringContaining("too many") },
      { share: 0, hint: expect.stringContaining("ends with has_a, has_b, done.") },
    ]);
  });

  test("the student's own net counts for nothing", async () => {
    const edited = {
      ...withRuns("cheat"),
      text: `${LOCKS.text}transition cheat\n  reset a\n  reset b\n  output done: 2\n`,
    };
    const marked = {
      ...withRuns("take_a"),
      text: LOCKS.text.replace("b = 1", "b").replace("place done", "place done = 2"),
    };
    const grades = await grade(exercise, edited, marked);
    expect(grades.map(({ points }) => points)).toEqual([0, 0]);
    expect(feedbackFor(exercise, grades[0])).toContain("cheat, does not fire on the exercise's own net");
  });

  test("a step cannot name a value that the net does not offer", async () => {
    const net = { text: "place got: int\ntransition pick\n  with n in [1, 2]\n  output got: n\n" };
    const picking = (n: string) => ({ ...net, runs: [{ steps: [{ transition: "pick", binding: { n } }] }] });
    const large = netExercise(net, [{ ...TWICE, condition: "max(got) > 1" }]);
    const grades = await grade(large, picking("2"), picking("1"), picking("9"), picking("1 +"));
    expect(grades.map(({ points }) => points)).toEqual([1, 0, 0, 0]);
  });

  test.each([
    [DEADLOCK, LOCKS, { summary: "The shortest run takes 2 steps: take_a, take_b." }],
    [TWICE, withRuns("take_a finish_a take_a finish_a"), { summary: "Your run gets there in 4 steps." }],
    [{ ...TWICE, within: 3 }, LOCKS, { problem: expect.stringMatching(/^Allow more steps.*takes 4/) }],
    [{ ...TWICE, condition: "a == 1" }, LOCKS, { problem: expect.stringContaining("initial marking") }],
    [
      { ...TWICE, condition: "dne > 1" },
      LOCKS,
      { problem: expect.stringMatching(/condition has a mistake.*dne/) },
    ],
    [{ ...TWICE, condition: "a == 2" }, LOCKS, { problem: expect.stringContaining("Play one") }],
    [
      { ...TWICE, condition: "a == 2" },
      { text: LOCKS.text.replaceAll("  output done\n", "") },
      { problem: "The net can reach no such marking." },
    ],
    [
      DEADLOCK,
      { text: "transition t\n  input gone" },
      { problem: expect.stringContaining("mistake in line 2") },
    ],
  ])("the author's check, case %#", async (goal, document, expected) => {
    expect(await review(goal, document)).toEqual({ summary: "", shortfalls: [], ...expected });
  });

  test("a mistake of the author's stops the grading", async () => {
    await expect(grade(netExercise(LOCKS, [{ ...TWICE, condition: "dne" }]))).rejects.toThrow(
      "Task 1 cannot be graded",
    );
  });
});

describe("exposing a fault", () => {
  const exercise = netExercise(CHANNEL, [exposing("early-end", { within: 4 })]);

  test("a scenario must fail on the author's faulty subject, whatever the student's own code is", async () => {
    const harmless = played("set_up reserve close");
    const broken = { files: [{ path: "channel.py", text: "raise SystemExit" }], adapter: "nonsense" };
    const grades = await grade(
      exercise,
      withScripts([EARLY_END, harmless], broken),
      withScripts([harmless], { files: [{ path: "channel.py", text: exposing("lost-slot").text }] }),
      withScripts([played("set_up reserve close close receive_awaits_permit")]),
      withScripts([played("set_up close reserve")]),
      withScripts([EARLY_END, ...Array(10).fill(played("set_up"))]),
    );
    expect(grades.map(({ points, tasks }) => [points, tasks[0].marks[0].summary])).toEqual([
      [2, expect.stringMatching(/exposes it.*Ended/)],
      [0, expect.stringContaining("passes on the faulty version")],
      [0, expect.stringContaining("has 5 events")],
      [0, "It does not fit the exercise's own net."],
      [0, expect.stringContaining("None of your newest 10")],
    ]);
  });

  test("a fault that shows in few schedules is found however slow the machine is", async () => {
    const racy = netExercise(CHANNEL, [exposing("late-send")]);
    const solved = withScripts([
      played("set_up reserve send_blocks permit_release grant close try_receive_end"),
    ]);
    const usual = await marks(racy, solved);
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 3_600_000));
    onTestFinished(() => clock.mockRestore());
    expect(usual).toMatchObject([{ share: 1 }]);
    expect(await marks(racy, solved)).toEqual(usual);
  });

  test("a scenario that fails on the right subject too shows nothing", async () => {
    const alike = {
      ...CHANNEL.races,
      files: [{ path: "channel.py", text: `${exposing("early-end").text}\n_UNUSED = 1\n` }],
    };
    const [mark] = await marks(
      netExercise({ ...CHANNEL, races: alike }, [exposing("early-end")]),
      withScripts([EARLY_END]),
    );
    expect(mark).toMatchObject({ share: 0, summary: expect.stringContaining("right version either") });
  });

  test("the link holds no solution, no hidden fault and none of the author's files", async () => {
    const hidden = netExercise({ ...withScripts([EARLY_END]), runs: [EARLY_END] }, [
      exposing("early-end", { isHidden: true }),
    ]);
    const link = forStudents(parse, hidden);
    expect(JSON.stringify(link)).not.toMatch(/SECRET|"steps"|builtIn/);
    expect(JSON.stringify(link)).not.toContain(JSON.stringify(exposing("early-end").text));
    const solved = withScripts([EARLY_END]);
    expect(await grade(link.exercise, solved)).toMatchObject([{ points: 0, possible: 0 }]);
    expect(await grade(hidden, solved)).toMatchObject([{ points: 2, possible: 2 }]);
  });

  test("a student starts with the faulty subject, and one who adapts the exercise gets the right one", () => {
    const theirs = forStudents(parse, exercise);
    expect(theirs.nets.documents[0].races.files[0].text).toBe(exposing("early-end").text);
    const adapted = settle(openTask({ ...settle(theirs), isAuthor: true }, 0));
    expect(currentTask(adapted).net.races.files).toEqual(CHANNEL.races.files);
  });

  test("the author's check takes their scenario, or finds one", async () => {
    const goal = exposing("early-end");
    expect((await review(goal, withScripts([EARLY_END]))).summary).toMatch(/^Your scenario .* exposes it/);
    expect((await review(goal, CHANNEL)).summary).toMatch(/^A scenario of \d events exposes it: set_up/);
    const rust = { ...CHANNEL, races: { ...CHANNEL.races, language: "rust" as const } };
    expect((await review(goal, rust)).problem).toContain("cannot run Rust");
    const right = CHANNEL.races.files[0].text;
    expect((await review({ ...goal, text: right }, CHANNEL)).problem).toContain("same as the subject");
    expect((await review({ ...goal, text: "class (" }, CHANNEL)).problem).toContain(
      "channel.py cannot be loaded",
    );
  });
});

test("a net exercise of version 1, and its hand-in, keep their marks", async () => {
  const [grading, handIn] = await readHandIns(
    ["net-grading.pathwise.json", "net-hand-in.txt"].map((path) => ({
      path,
      bytes: Buffer.from(fixture(`version-1/${path}`)),
    })),
  );
  const [graded] = await gradeAll((grading as { exercise: Exercise }).exercise, [handIn], {
    parse,
    sandboxes: [sandbox],
  });
  expect(graded).toMatchObject({ name: "student", points: 6, possible: 7, notes: [] });
  expect(graded.tasks.map(({ marks }) => marks.map(({ share }) => share))).toEqual([
    [1, 1, 0],
    [1, 1],
  ]);
});
