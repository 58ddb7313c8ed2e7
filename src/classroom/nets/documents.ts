import { withFile } from "../../project/project";
import type { GoalOf, Task, TaskNet } from "../../workspace/exercise-schema";
import type { NetDocument } from "../../workspace/nets-schema";

// A task holds a net with its adapter and its right subject. Runs and scenarios are somebody's work on it.

/** Fields are named one by one, so that nothing else in the author's document can reach a student. */
export function taskNetOf({ text, races }: NetDocument): TaskNet {
  if (!races) return { text };
  const { adapter, files, subject, language } = races;
  return { text, races: { adapter, files, subject, language } };
}

/** The net with a goal's faulty version as its subject. It stays as it is if that is hidden. */
export function withFault<T extends TaskNet>(net: T, { path, text }: GoalOf<"expose">): T {
  if (text === undefined) return net;
  return { ...net, races: { ...net.races, files: withFile(net.races?.files ?? [], path, text) } };
}

/** Students study the faulty subject, where they may see one. */
export function startingNet(net: TaskNet, { goals }: Task): TaskNet {
  const open = goals.find((goal) => goal.kind === "expose" && goal.text !== undefined);
  return open?.kind === "expose" ? withFault(net, open) : net;
}

/** Keeps the document's runs and scenarios. */
export function withNet(document: NetDocument | undefined, { text, races }: TaskNet): NetDocument {
  return { ...document, text, races: races && { ...document?.races, ...taskNetOf({ text, races }).races } };
}
