import { z } from "zod/mini";
import { fileSchema } from "../../project/file-schema";
import { withFile } from "../../project/project";
import type { NetDocument } from "../../races/net-document";
import { stored } from "../goals/fields";
import type { BaseTask, TaskNet } from "../task";

// A task holds a net with its adapter and its right subject. Runs and scenarios are somebody's work on it.

/** The stored fields of a goal that holds a faulty version of the subject. */
export const subjectFaultSchema = z.object({
  /** What goes wrong, as students are told. */
  name: z.string(),
  /** The subject's file, which `text` replaces. Only a grading file has the text of a hidden fault. */
  path: fileSchema.shape.path,
  text: z.optional(z.string()),
  base: stored.base,
  isHidden: z.boolean(),
  within: stored.within,
});

export type SubjectFault = z.infer<typeof subjectFaultSchema> & { id: string };

export function hasSubjectFault<G extends { kind: string }>(goal: G): goal is G & SubjectFault {
  return goal.kind === "expose";
}

/** Fields are named one by one, so that nothing else in the author's document can reach a student. */
export function taskNetOf({ text, races }: NetDocument): TaskNet {
  if (!races) return { text };
  const { adapter, files, subject, language } = races;
  return { text, races: { adapter, files, subject, language } };
}

/** The net with a goal's faulty version as its subject. It stays as it is if that is hidden. */
export function withFault<T extends TaskNet>(net: T, { path, text }: SubjectFault): T {
  if (text === undefined) return net;
  return { ...net, races: { ...net.races, files: withFile(net.races?.files ?? [], path, text) } };
}

/** The net with each faulty subject that the task's goals hold. */
export function faultyNets(net: TaskNet, { goals }: BaseTask): TaskNet[] {
  return goals.flatMap((goal) =>
    hasSubjectFault(goal) && goal.text !== undefined ? withFault(net, goal) : [],
  );
}

/** Students start with a faulty subject, if they may see one. */
export function startingNet(net: TaskNet, task: BaseTask): TaskNet {
  return faultyNets(net, task)[0] ?? net;
}

/** Keeps the document's runs and scenarios. */
export function withNet(document: NetDocument | undefined, { text, races }: TaskNet): NetDocument {
  return { ...document, text, races: races && { ...document?.races, ...taskNetOf({ text, races }).races } };
}
