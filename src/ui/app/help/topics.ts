import { atom } from "jotai/vanilla";
import { isLogic, picksPaths } from "../../../paths/criteria/names";
import { isEdgesFile } from "../../../project/project";
import { netPanesAtom } from "../../nets/state/panes";
import { criterionAtom } from "../../paths/state/focus";
import { tabAtom } from "../../paths/state/panes";
import { workspaceAtom } from "../../workspace/workspace";
import { viewAtom } from "../shell/views";

/** By the name of a tab or a view. Each is a link as the manual writes one. */
export const TOPICS: Record<string, string> = {
  tests: "page.md#from-code-to-tests",
  step: "stepping.md",
  bugs: "bugs.md",
  races: "learned-races.md",
  mutants: "mutation.md",
  prompt: "llm.md",
  output: "running-tests.md",
  experiment: "llm.md",
  grading: "grading.md",
  author: "exercises.md",
  student: "exercises.md#what-students-do",
  criteria: "criteria.md",
  logic: "criteria.md#logic-criteria",
  "bare graph": "criteria.md#bare-graphs",
  nets: "nets.md",
  "nets analysis": "nets.md#analysis",
  "nets graph": "nets.md#analysis",
  "nets scenarios": "races-page.md#scenarios",
  "nets scenario": "races-page.md#scenarios",
  "nets adapter": "races-page.md#testing-your-own-class",
  "nets races": "races-page.md#reading-a-failure",
};

/** The part of the manual that covers what is on screen. */
export const topicAtom = atom((get) => {
  const [view, { exercise, source }, criterion, tab] = [
    get(viewAtom),
    get(workspaceAtom),
    get(criterionAtom),
    get(tabAtom),
  ];
  const { lower, side } = get(netPanesAtom);
  const role = exercise && (exercise.isAuthor ? "author" : "student");
  const ofGraph = isEdgesFile(source)
    ? "bare graph"
    : isLogic(criterion)
      ? "logic"
      : !picksPaths(criterion) && "criteria";
  const names = {
    paths: [tab !== "tests" && tab, role, ofGraph, "tests"],
    nets: [`nets ${lower}`, `nets ${side}`, role, "nets"],
    experiment: [view],
    grading: [view],
  }[view];
  return names.map((name) => name && TOPICS[name]).find(Boolean) || "README.md";
});
