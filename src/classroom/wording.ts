import { counted } from "../base/text/plurals";
import type { Criterion } from "../paths/analysis";
import type { Goal } from "../workspace/exercise-schema";

export const GOAL_NAMES: Record<Goal["kind"], string> = {
  criterion: "Meet a criterion",
  follow: "Follow a given path",
  mutation: "Reach a mutation score",
  faults: "Catch hidden faulty versions",
  list: "List the paths",
  tour: "Write down test paths",
  complexity: "State the complexity",
  infeasible: "Mark the infeasible paths",
  reach: "Reach a marking",
  expose: "Expose a fault",
  choice: "Answer a question",
};

const COVERING: Record<Criterion, string> = {
  minimal: "follow every path of the minimal set",
  basis: "follow a basis set of paths",
  all: "follow every path",
  node: "reach every node",
  edge: "take every edge",
  "edge-pair": "take every pair of edges",
  prime: "tour every prime path",
  "all-defs": "take every definition to a use",
  "all-uses": "take every definition to each of its uses",
  "all-du-paths": "tour every du-path",
  mcdc: "achieve MC/DC",
};

const LISTING: Partial<Record<Criterion, string>> = {
  all: "every path from the entry to an exit, turning each loop at most once",
  basis: "a basis set of paths",
  "edge-pair": "the edge pairs",
  prime: "the prime paths",
};

/** The first few names, and how many more there are. */
export function listed(names: string[], most = 4): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

function atMost(count: number | undefined, noun: string): string {
  return count === undefined ? "" : ` in at most ${counted(count, noun)}`;
}

export function describeGoal(goal: Goal): string {
  switch (goal.kind) {
    case "criterion":
      return `Write tests that ${COVERING[goal.criterion]}`;
    case "follow":
      return "Write a test that follows this path";
    case "mutation":
      return goal.percent === 100 ? "Kill every mutant" : `Kill ${goal.percent}% of the mutants`;
    case "faults":
      return "Catch the hidden faulty versions";
    case "list":
      return `List ${LISTING[goal.criterion] ?? "the requirements"}`;
    case "tour":
      return `Write down test paths that ${COVERING[goal.criterion]}`;
    case "complexity":
      return "State the cyclomatic complexity";
    case "infeasible":
      return "Mark the infeasible paths";
    case "reach": {
      const target = goal.condition === undefined ? "a deadlock" : `a marking where \`${goal.condition}\``;
      return `Reach ${target}${atMost(goal.within, "step")}`;
    }
    case "expose":
      return `Expose this fault${atMost(goal.within, "event")}: ${goal.name}`;
    case "choice":
      return goal.question;
  }
}
