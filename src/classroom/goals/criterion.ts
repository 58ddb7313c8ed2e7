import type { z } from "zod/mini";
import type { Analysis } from "../../paths/analysis";
import { CRITERIA, type Criterion } from "../../paths/criteria/names";
import { nodesAlong } from "../../paths/path";
import { judgeRequirements } from "../../paths/run/requirements";
import type { TestRun } from "../../paths/run/run";
import { unjudgedIn } from "../../paths/run/unjudged";
import { walk } from "../../paths/trace/walk";
import { rankOf } from "../marking/independence";
import { type GoalMark, partly, reviewOf, withUnknown } from "../marking/marks";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";
import { COVERING, checkRequirements, countNote } from "./requirements";

const schema = schemaOf("criterion", { criterion: stored.criterion, waived: stored.keys });

const DATA_FLOW =
  "Look for an assignment whose value no test carries to a use, by some way through the graph.";

const DECIDING =
  "For each condition, find values of the others under which it decides, and then try it both ways.";

/** These criteria have hints of their own, since tests can take every way through the graph and still miss them. */
const HINTS: Partial<Record<Criterion, string>> = {
  mcdc: "For each condition, find two calls in which it alone changes the outcome of its decision.",
  clause: "Look for a condition that no call makes true, or false. One that Python skips is neither.",
  combinatorial:
    "List the ways in which Python can evaluate each decision, and look for one that no call takes.",
  gacc: DECIDING,
  cacc: DECIDING,
  racc: DECIDING,
  "all-defs": DATA_FLOW,
  "all-uses": DATA_FLOW,
  "all-du-paths": DATA_FLOW,
};

/** Each waiver lowers the size of the basis by one, since which paths make it up is the student's choice. */
function markBasis(waived: string[], { graph, focal, paths }: Analysis, tests: TestRun[]): GoalMark {
  const walks = tests
    .flatMap(({ traces }) => traces.filter((trace) => trace.function === focal.line))
    .map((trace) => walk(graph, trace))
    .filter(({ end }) => end.kind === "exit");
  const reached = rankOf(walks.map(({ edges }) => nodesAlong(graph, edges)));
  const wanted = Array.from({ length: rankOf(paths.map(({ nodes }) => nodes)) }, (_, index) => ({
    key: `independent path ${index + 1}`,
    text: `Independent path ${index + 1}`,
  })).filter(({ key }) => !waived.includes(key));
  const hint = "Take the input of a test that you have, and change it so that just one decision flips.";
  const unjudged = tests.filter((test) => unjudgedIn(test, graph, focal.line)).map(({ name }) => name);
  return withUnknown(
    partly(wanted.length, wanted.slice(reached), "independent paths followed", hint),
    unjudged,
  );
}

export const criterion: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Meet a criterion",
  needs: "code",
  modes: ["shown", "code"],
  metBy: "tests",
  isOnOwnCode: true,
  criteria: CRITERIA,
  defaults: (shown) => ({ criterion: shown === "minimal" ? "edge" : shown, waived: [] }),
  describe: (goal) => `Write tests that ${COVERING[goal.criterion]}`,
  form: countNote,
  waiverHeading: "Add a test, or waive what is impossible",

  mark(goal, { task, code, tests }) {
    const analysis = code.analysis(goal);
    if (goal.criterion === "basis") return markBasis(goal.waived, analysis, tests);
    const wanted = judgeRequirements(analysis, { tests }).filter(({ key }) => !goal.waived.includes(key));
    const missed = wanted
      .filter(({ status }) => status !== "met")
      .map(({ key, text, status }) => ({ key, text: status === "unknown" ? `Unknown: ${text}` : text }));
    const hint = task.hideAnswers
      ? (HINTS[goal.criterion] ??
        "Pick each test in the results to see its way through the graph, and look for a way that none takes.")
      : `Still missing: ${missed[0]?.text}`;
    return withUnknown(
      partly(wanted.length, missed, "met", hint),
      wanted.flatMap((each) => each.unjudgedIn),
    );
  },

  check(goal, { task, code }) {
    const problem = checkRequirements(code.graph(goal), Infinity);
    if (problem || goal.criterion !== "minimal" || !task.hideAnswers) return problem;
    return "Students cannot know the minimal set while the answers are hidden. Ask for every edge instead.";
  },

  async review(goal, { code, mark, proveInfeasible }) {
    if (mark.share === 1 || goal.criterion === "basis") return reviewOf(mark);
    const proved = await proveInfeasible(code.analysis(goal));
    const shortfalls = mark.shortfalls.map((each) => ({ ...each, isProved: proved.includes(each.key) }));
    return reviewOf({ ...mark, shortfalls });
  },
};
