import type { Goal, GoalOf } from "../src/classroom/goals/kinds";
import { currentTask, type Exercise, withTask, withWork } from "../src/classroom/schema";
import { builtInRace } from "../src/examples/races";
import type { Step } from "../src/nets/net";
import type { NetDocument } from "../src/races/net-document";
import type { Script } from "../src/races/scenarios/scenario";
import { addTask, toHandIn } from "../src/workspace/exercises/exercise";
import { forStudents } from "../src/workspace/exercises/students-copy";
import { newWorkspace } from "../src/workspace/schema";
import { parse } from "./core";

/** Two tasks take two locks in opposite orders. */
export const LOCKS: NetDocument = {
  text: `place a = 1\nplace b = 1\nplace has_a\nplace has_b\nplace done
transition take_a\n  input a\n  output has_a
transition take_b\n  input b\n  output has_b
transition finish_a\n  input has_a\n  input b\n  output a\n  output b\n  output done
transition finish_b\n  input has_b\n  input a\n  output a\n  output b\n  output done\n`,
};

const channel = builtInRace("channel");
export const CHANNEL: NetDocument = {
  text: channel.netText,
  races: { ...channel.binding, builtIn: "channel" },
};

export function exposing(name: string, change: Partial<GoalOf<"expose">> = {}): GoalOf<"expose"> {
  const { title, text } = channel.variants.find((each) => each.name === name);
  return {
    id: name,
    kind: "expose",
    points: 2,
    name: title,
    path: "channel.py",
    text,
    isHidden: false,
    ...change,
  };
}

export function stepsOf(names: string): Step[] {
  return names.split(" ").map((transition) => ({ transition }));
}

/** As Make a scenario gives it. */
export function played(names: string): Script {
  return { family: "partial-order", steps: stepsOf(names) };
}

/** As its author has it. */
export function netExercise(document: NetDocument, goals: Goal[]): Exercise {
  const own = newWorkspace([{ path: "private.py", text: "SECRET = 1" }], "private.py");
  const { exercise } = addTask(undefined, { ...own, view: "nets", nets: { documents: [document], open: 0 } });
  return withTask({ ...exercise, title: "Nets" }, { ...currentTask(exercise), goals });
}

export function netHandIn(exercise: Exercise, name: string, net: NetDocument) {
  const theirs = forStudents(parse, exercise).exercise;
  return toHandIn({ ...withWork(theirs, currentTask(theirs), { net }), student: { name, id: `id-${name}` } });
}
