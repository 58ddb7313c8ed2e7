import { CannotRun } from "../../base/errors";
import { enabledSteps, fire } from "../../nets/firing";
import { describeMarking } from "../../nets/marking";
import type { MarkingContext, TaskContext } from "../goals/kind";
import { type GoalMark, partly } from "../marking/marks";
import { noticed, whyNotSpoilable } from "../marking/spoiling";
import { checkedNetOf } from "./checked";

// Marks a goal of the kind `transitions`. The net's markings are the states of each object of the task's class.

const MOST_STATES = 500;

interface Machine {
  net: string;
  waived: string[];
}

interface Arrow {
  from: number;
  method: string;
  to: number;
  transition: string;
  /** The state that it leaves, in words. */
  state: string;
}

function arrowsOf({ net: text }: Machine): Arrow[] {
  const net = checkedNetOf({ net: { text } });
  const markings = [net.initial];
  const numbers = new Map([[describeMarking(net, net.initial), 0]]);
  const arrows: Arrow[] = [];
  for (const [from, marking] of markings.entries())
    for (const { name: transition, api } of net.source.transitions)
      for (const step of enabledSteps(net, marking, transition)) {
        const after = fire(net, marking, step)?.marking ?? marking;
        const key = describeMarking(net, after);
        if (!numbers.has(key)) numbers.set(key, markings.push(after) - 1);
        if (markings.length > MOST_STATES)
          throw new CannotRun(`The net has more than ${MOST_STATES} states.`);
        const method = api?.match(/^call\s+(\p{IDC}+)/u)?.[1] ?? transition;
        const state = describeMarking(net, marking);
        if (arrows.findLast((each) => each.from === from && each.method === method))
          throw new CannotRun(
            `In ${state}, ${method} can do two things. A state and a method must decide what follows.`,
          );
        arrows.push({ from, method, to: numbers.get(key) ?? 0, transition, state });
      }
  const dead = net.source.transitions.find(
    ({ name }) => !arrows.some(({ transition }) => transition === name),
  );
  if (dead) throw new CannotRun(`The transition ${dead.name} can never fire.`);
  return arrows;
}

function methodsOf(arrows: Arrow[], { code }: TaskContext): string[] {
  const owner = code.analysis().focal.name.replace(/\.?[^.]*$/, "");
  if (!owner)
    throw new CannotRun("A state machine is about a class. Make the goals about one of its methods.");
  return [...new Set(arrows.map(({ method }) => `${owner}.${method}`))];
}

export function checkMachine(goal: Machine, context: TaskContext): string | undefined {
  const arrows = arrowsOf(goal);
  if (arrows.length === 0) return "The net has no transition yet.";
  for (const name of methodsOf(arrows, context)) {
    const method = context.code.analysis().module.functions.find((each) => each.name === name);
    const problem = method
      ? whyNotSpoilable(method)
      : `There is no method ${name}. Name it in a line such as api call open.`;
    if (problem) return problem;
  }
  return undefined;
}

export async function markTransitions(goal: Machine, context: MarkingContext): Promise<GoalMark> {
  const arrows = arrowsOf(goal);
  const functions = methodsOf(arrows, context);
  const planFor = (chosen?: string): Parameters<typeof noticed>[1] => ({
    functions,
    moves: arrows.map(({ from, method, to, transition }) => [from, method, to, transition === chosen]),
  });
  const wanted = arrows.filter(
    (each, at) =>
      !goal.waived.includes(each.transition) &&
      arrows.findIndex(({ transition }) => transition === each.transition) === at,
  );
  const hits = await noticed(
    context,
    planFor(),
    wanted.map(({ transition }) => planFor(transition)),
  );
  const missed = wanted
    .filter((_, at) => !hits[at])
    .map(({ transition, method, state }) => ({ key: transition, text: `${method} in ${state}` }));
  return partly(
    wanted.length,
    missed.map(({ key, text }) => ({ key, text: `Not checked: ${text}` })),
    "transitions checked",
    `No test checks what comes of ${missed[0]?.text}.`,
  );
}
