import { CannotRun } from "../../base/errors";
import { counted, listed } from "../../base/text/plurals";
import { type Analysis, tryAnalysis } from "../../paths/analysis";
import { compareVersions, type Finding } from "../../paths/bugs/search";
import { runTests } from "../../paths/run/run";
import { requireValid } from "../../paths/run/validity";
import { namesBoundBy } from "../../paths/syntax/imports";
import { field, partsOf } from "../../paths/syntax/source";
import { describeProject } from "../../project/project";
import type { Counterexample } from "../../runtime/protocol";
import type { MarkingContext, TaskContext } from "../goals/kind";
import { ownSourceIn, withSource } from "../modes";
import { MARKING_SEED } from "../seed";
import { projectWith, sourceOf, testsPathOfTask } from "../task";
import { type GoalMark, met, partly, unmet } from "./marks";
import { withHook } from "./spoiling";

// Marks a student's own version of the source, against the model solution or by the lecturer's tests.

interface ModelGoal {
  assume: string;
  resultsOnly: boolean;
  complexity?: number;
}

/** Of the usual work of a comparison. It is counted, so a mark is the same on a busy machine. */
const EFFORT = 0.2;
/** Far more than that work takes. */
const SECONDS = 100;

function analysisOf(goal: ModelGoal, { task, code }: TaskContext, text: string): Analysis {
  const { name } = code.analysis().focal;
  const module = code.parse(text);
  const focal = module.functions.find((each) => each.name === name);
  if (!focal) {
    const others = module.functions.filter(({ nested }) => !nested).map((each) => each.name);
    throw new CannotRun(
      `There is no function ${name}${others.length > 0 ? `, but only ${listed(others, 4)}` : ""}.`,
    );
  }
  const found = tryAnalysis(module, focal, {
    criterion: "minimal",
    split: task.split,
    assume: goal.assume.trim() ? [goal.assume] : [],
  });
  if (typeof found === "string") throw new CannotRun(found);
  return found;
}

function compare(goal: ModelGoal, context: TaskContext, text: string, own: Analysis): Promise<Finding> {
  const { task, code, sandbox, signal } = context;
  const project = {
    ...describeProject(withSource(task, text).files, task.source),
    guard: { own: [task.source], secret: [] },
  };
  const right = {
    project: describeProject(task.files, task.source),
    analysis: analysisOf(goal, context, sourceOf(task)),
  };
  const job = {
    sandbox,
    parse: code.parse,
    project,
    signal,
    seconds: SECONDS,
    effort: EFFORT,
    seed: MARKING_SEED,
  };
  return compareVersions(job, right, own, goal.resultsOnly);
}

function describeDifference({ setUp, call, expected, got }: Counterexample): string {
  const verb = /^(raises|never|prints|leaves|calls|yields)\b| is then /;
  const said = (text: string): string => (verb.test(text) ? text : `gives ${text}`);
  return `${[...setUp, call].join("; ").replace(/\n\s*/g, " ")} ${said(got)}, but the model solution ${said(expected)}.`;
}

/** A function that is a lambda, an alias or an import gets a `def`, which the comparison needs. */
function withDefinition(text: string, { code }: TaskContext): string {
  const { name, node } = code.analysis().focal;
  const { root, functions } = code.parse(text);
  if (functions.some((each) => each.name === name) || !partsOf(root).flatMap(namesBoundBy).includes(name))
    return text;
  const parts = partsOf(field(node, "parameters"));
  const names = parts.map((each) => each.text.match(/^[*/]*\p{IDC}*/u)?.[0] ?? "");
  const declared = parts.map((each, at) =>
    [names[at], each.childForFieldName("value")?.text].filter(Boolean).join("="),
  );
  const isKeyword = (at: number): boolean => names.slice(0, at).some((each) => each.startsWith("*"));
  const passed = names.flatMap((each, at) =>
    /^[*/]$/.test(each) ? [] : isKeyword(at) && !each.startsWith("*") ? `${each}=${each}` : each,
  );
  return `${text}\n_given = ${name}\ndef ${name}(${declared.join(", ")}):\n    return _given(${passed.join(", ")})\n`;
}

export async function markAgainstModel(goal: ModelGoal, context: MarkingContext): Promise<GoalMark> {
  const { task, work, sandbox, signal } = context;
  const written = ownSourceIn(work, task);
  await requireValid(sandbox, task.source, written, signal);
  // Complexity is measured in a `def`.
  const text = goal.complexity ? written : withDefinition(written, context);
  const own = analysisOf(goal, context, text);
  const { counterexamples, obstacle, inputsTried } = await compare(goal, context, text, own);
  if (counterexamples[0]) return unmet("It is wrong on some input.", describeDifference(counterexamples[0]));
  if (obstacle) return unmet("It could not be compared with the model solution.", obstacle);
  if (own.complexity > (goal.complexity ?? Infinity))
    return unmet(
      `It is right, but its complexity is ${own.complexity}.`,
      "Look for decisions that repeat, or that a lookup could make.",
    );
  return met(`It is right on ${counted(inputsTried, "input")}.`);
}

/** A model solution that cannot be compared with itself would cost everyone the points. */
export async function checkModel(goal: ModelGoal, context: TaskContext): Promise<string | undefined> {
  const text = sourceOf(context.task);
  const { counterexamples, obstacle } = await compare(goal, context, text, analysisOf(goal, context, text));
  return (
    obstacle ??
    (counterexamples[0] &&
      `The model solution differs from itself: ${describeDifference(counterexamples[0])}`)
  );
}

/** Those that pass on the model solution. */
export async function namesInSuite({ task, sandbox, signal }: TaskContext): Promise<string[]> {
  const project = projectWith(task, task.suite ?? "");
  const { tests } = await runTests(
    sandbox,
    { ...project, guard: { own: [], secret: [] } },
    testsPathOfTask(task),
    { signal, seed: MARKING_SEED },
  );
  const failing = tests.find(({ outcome }) => outcome !== "passed" && outcome !== "skipped");
  if (failing) throw new CannotRun(`The lecturer's ${failing.name} fails on the model solution.`);
  const names = tests.filter(({ outcome }) => outcome === "passed").map(({ name }) => name);
  if (names.length === 0)
    throw new CannotRun("The lecturer's tests are missing. Write them in the Tests pane.");
  return names;
}

export async function markBySuite(context: MarkingContext): Promise<GoalMark> {
  const { task, work, code, sandbox, signal } = context;
  const [names, path, text] = [await namesInSuite(context), testsPathOfTask(task), ownSourceIn(work, task)];
  await requireValid(sandbox, task.source, text, signal);
  const own = withSource(task, withHook(text, "refuse_wildcards", code.analysis().focal.name));
  const project = { ...projectWith(own, task.suite ?? ""), guard: { own: [task.source], secret: [path] } };
  const { tests } = await runTests(sandbox, project, path, { signal, seed: MARKING_SEED });
  const failed = names.flatMap((name) => {
    const { outcome, message = "It did not run." } = tests.find((each) => each.name === name) ?? {};
    return outcome === "passed" ? [] : { key: name, text: `${name}: ${message.split("\n")[0]}` };
  });
  return partly(names.length, failed, "passed", failed[0]?.text);
}
