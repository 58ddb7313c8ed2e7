import { expect, test } from "vitest";
import { afterFiring, type Timeline, timelineOf, withRun } from "./timeline";

const fired = (timeline: Timeline, names: string) =>
  [...names].reduce((each, transition) => afterFiring(each, { transition }), timeline);
const spelled = ({ runs, run, step }: Timeline) => [
  runs.map(({ steps }) => steps.map(({ transition }) => transition).join("")),
  run,
  step,
];
const ABC = fired(timelineOf({ text: "" }), "abc");

test("another step in the middle of a run starts a branch, and keeps the run", () => {
  expect(spelled(fired({ ...ABC, step: 1 }, "xy"))).toEqual([["abc", "axy"], 1, 3]);
});

test("a step that a run already has there only moves along that run", () => {
  expect(spelled(fired({ ...ABC, step: 1 }, "b"))).toEqual([["abc"], 0, 2]);
  const branched = fired({ ...ABC, step: 1 }, "x");
  expect(spelled(fired({ ...branched, step: 1 }, "b"))).toEqual([["abc", "ax"], 0, 2]);
});

test("another binding is another step", () => {
  const first = afterFiring(timelineOf({ text: "" }), { transition: "t", binding: { x: "1" } });
  expect(afterFiring({ ...first, step: 0 }, { transition: "t", binding: { x: "2" } }).runs).toHaveLength(2);
});

test("a found run replaces its namesake, unless the user has played on from it", () => {
  const found = (timeline: Timeline, transition: string) =>
    withRun(timeline, { name: "Deadlock 1", steps: [{ transition }] });
  expect(spelled(found(found(ABC, "d"), "e"))).toEqual([["abc", "e"], 1, 0]);
  expect(spelled(found(fired(found(ABC, "d"), "dx"), "e"))).toEqual([["abc", "dx", "e"], 2, 0]);
});
