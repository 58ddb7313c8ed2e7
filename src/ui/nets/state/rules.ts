import type { Workspace } from "../../../workspace/schema";
import { useValue } from "../../kit/app";
import { shallowAtom } from "../../kit/atoms";
import { workspaceAtom } from "../../workspace/workspace";

/** What an exercise withholds in the Nets view. One about code withholds nothing here. */
export interface NetRules {
  /** The open net is a task's, so no other can join it. */
  isTask: boolean;
  /** The net, the adapter and the subject cannot be changed. */
  isLocked: boolean;
  /** Find races, and the scenarios that are derived from the net. */
  hidesSearch: boolean;
  /** Analyse, and the reachability graph. */
  hidesAnalysis: boolean;
  /** All about scenarios, in a task that tests no code. */
  hidesApi: boolean;
}

export const LOCKED = "This is locked by the exercise.";

function rulesOf({ exercise }: Workspace): NetRules {
  const open = exercise?.tasks[exercise.current];
  const task = open?.net && !exercise?.isAuthor ? open : undefined;
  return {
    isTask: open?.net !== undefined,
    isLocked: task?.lockedSource ?? false,
    hidesSearch: task?.hideGenerators ?? false,
    hidesAnalysis: task?.hideAnswers ?? false,
    hidesApi: task !== undefined && !task.net?.races,
  };
}

export const rulesAtom = shallowAtom((get) => rulesOf(get(workspaceAtom)));

export function useNetRules(): NetRules {
  return useValue(rulesAtom);
}
