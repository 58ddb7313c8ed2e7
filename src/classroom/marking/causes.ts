import { groupBy } from "../../base/collections";
import { listed } from "../../base/text/plurals";
import type { TestRun } from "../../paths/run/run";
import type { PythonFunction } from "../../paths/syntax/functions";
import { namesBoundBy, namesIn } from "../../paths/syntax/imports";
import type { PythonModule } from "../../paths/syntax/parser";
import { lineOf, nameOf, partsOf } from "../../paths/syntax/source";
import type { ProjectFile } from "../../project/project";
import type { Task } from "../schema";
import { counts, sourceOf, testsPathOfTask } from "../task";
import { codeOf } from "../tokens";

// Finds why tests earn less than their writer would expect.

export interface Cause {
  text: string;
  /** A line for each test, where there is more to say than fits a note. */
  details?: string[];
}

/** Why a test with this outcome does not count, as said of one test and of several. */
const WHY_NOT: Record<TestRun["outcome"], [string, string]> = {
  passed: ["asserts nothing", "assert nothing"],
  failed: ["fails", "fail"],
  error: ["ends in an error", "end in an error"],
  skipped: ["is skipped", "are skipped"],
  timeout: ["timed out", "timed out"],
};

const MOST_NAMED = 4;
const CHECK = /\bassert|\braises\s*\(/;
/** pytest and unittest call these by name. */
const HOOK = /^(set_?up|tear_?down|async(SetUp|TearDown)|pytest_|__)/i;

function namesOf(tests: TestRun[]): string[] {
  return tests.map(({ name }) => name);
}

/** A sentence with these names as its subject, or none if there are no names. */
function about(names: string[], one: string, several = one): Cause[] {
  return names.length === 0
    ? []
    : [{ text: `${listed(names, MOST_NAMED)} ${names.length > 1 ? several : one}` }];
}

export function uncountedTests(tests: TestRun[]): Cause[] {
  const limited = tests.filter(({ isSandboxLimit }) => isSandboxLimit);
  const limits = [...new Set(limited.map(({ advice }) => advice ?? ""))].join(" ");
  const byLimit = about(namesOf(limited), `cannot run here. ${limits}`);
  const byOutcome = Object.entries(WHY_NOT).flatMap(([outcome, [one, several]]) => {
    const found = tests.filter((test) => test.outcome === outcome && !counts(test) && !test.isSandboxLimit);
    const details = found.map(({ name, message }) => (message ? `${name}: ${message.split("\n")[0]}` : name));
    const names = namesOf(found);
    return about(names, `${one}, so it does not count.`, `${several}, so they do not count.`).map(
      (cause) => ({
        ...cause,
        details: outcome === "passed" && names.length <= MOST_NAMED ? undefined : details,
      }),
    );
  });
  return [...byOutcome, ...byLimit];
}

/** Each passed in the run, but not each time that the counting tests were run again on the right code. */
export function flakyTests(names: string[]): Cause[] {
  const why = "Look for chance, the clock, or state that an earlier test leaves.";
  return about(
    names,
    `does not pass every time, so it kills and catches nothing. ${why}`,
    `do not pass every time, so they kill and catch nothing. ${why}`,
  );
}

function plainName({ name }: PythonFunction): string {
  return name.replace(/#\d+$/, "");
}

function repeatedNames({ root, functions }: PythonModule): Map<string, string[]> {
  const classes = root.descendantsOfType("class_definition").map(nameOf);
  const tests = functions.filter(({ shortName, nested }) => !nested && shortName.startsWith("test"));
  const names = [...classes.filter((each) => each.startsWith("Test")), ...tests.map(plainName)];
  return new Map([...groupBy(names, (name) => name)].filter(([, all]) => all.length > 1));
}

/** Tells whether another function, or a subclass, puts a function to use. */
function usageIn({ root, functions }: PythonModule): (candidate: PythonFunction) => boolean {
  const bases = root
    .descendantsOfType("class_definition")
    .flatMap((each) => each.childrenForFieldName("superclasses"));
  const inherited = new Set(bases.flatMap((list) => [...namesIn(list)]));
  const mentioned = new Set(
    functions
      .filter(({ shortName }) => shortName !== "main")
      .flatMap(({ node }) => node.descendantsOfType("identifier"))
      .filter(({ parent }) => parent?.type !== "function_definition")
      .map(({ text }) => text),
  );
  return (candidate) =>
    mentioned.has(candidate.shortName) || inherited.has(plainName(candidate).split(".").at(-2) ?? "");
}

function whyUncollected({ functions }: PythonModule, test: PythonFunction): string {
  const owner = plainName(test).split(".").slice(0, -1).join(".");
  if (test.nested) return `a test must not be indented inside ${owner}.`;
  if (!test.shortName.startsWith("test")) return "the name of a test must start with test_.";
  if (owner && !owner.startsWith("Test")) return "the name of a test's class must start with Test.";
  if (owner && functions.some(({ name }) => name === `${owner}.__init__`))
    return "a test's class must have no __init__.";
  return "pytest takes only the tests that exist once the file is imported, and no fixture.";
}

/** Tests that are in the file, and that pytest does not find. A copy of the task's function is not one. */
export function testsNotRun(module: PythonModule, run: TestRun[], task: Task): Cause[] {
  const collected = new Set(run.map(({ name }) => name.replace(/\[.*/s, "").replaceAll("::", ".")));
  const [repeated, isUsed] = [repeatedNames(module), usageIn(module)];
  const missed = module.functions.filter((each) => {
    const [name, { parent, text }] = [plainName(each), each.node];
    const isFixture = parent?.type === "decorated_definition" && /^@.*\bfixture\b/m.test(parent.text);
    if (collected.has(name) || repeated.has(name.split(".")[0] ?? "") || name === task.function) return false;
    if (HOOK.test(each.shortName) || (isFixture && !each.shortName.startsWith("test"))) return false;
    return CHECK.test(text) && !isUsed(each);
  });
  const loose = module.root
    .descendantsOfType("assert_statement")
    .map((node) => lineOf(module, node))
    .find((line) => !module.functions.some((each) => each.line <= line && line <= each.endLine));
  return [
    ...[...repeated].map(([name, { length: times }]) => ({
      text: `${name} is defined ${times} times, and Python keeps only the last. Give each a name of its own.`,
    })),
    ...[...groupBy(missed, (each) => whyUncollected(module, each))].flatMap(([why, tests]) =>
      about([...new Set(tests.map(plainName))], `is never run: ${why}`, `are never run: ${why}`),
    ),
    ...(loose
      ? [{ text: `The assert in line ${loose} is outside any test function, so it does not count.` }]
      : []),
  ];
}

/** Tests that count, and yet do not run the task's function. */
export function testsOfOtherCode(
  module: PythonModule,
  run: TestRun[],
  task: Task,
  focal: PythonFunction,
): Cause[] {
  const counting = run.filter(counts);
  const astray = counting.filter(
    ({ traces, unjudged, isUntraced }) =>
      !isUntraced && !unjudged?.[focal.line] && !traces.some((trace) => trace.function === focal.line),
  );
  if (counting.length > 0 && astray.length === 0) return [];
  const [name = ""] = focal.name.split(/[.#]/);
  const copy =
    partsOf(module.root).find(
      (node) => /^(assignment|\w+_definition)$/.test(node.type) && namesBoundBy(node).includes(name),
    ) ?? module.functions.find((each) => each.nested && each.shortName === name)?.node;
  if (copy) {
    const text = `The test file defines its own copy of ${name} in line ${lineOf(module, copy)}, and tests of that copy earn nothing. Import ${name} from ${task.source} instead.`;
    return [{ text }];
  }
  const what = `${plainName(focal)} of ${task.source}, which the goals are about.`;
  const isCalledOutside = module.root.descendantsOfType("call").some((call) => {
    const line = lineOf(module, call);
    const isInside = module.functions.some((each) => each.line <= line && line <= each.endLine);
    return !isInside && call.childForFieldName("function")?.text.split(".").at(-1) === focal.shortName;
  });
  const advice = isCalledOutside
    ? " A call outside a test, as in a parametrize list, does not count. Move it into the test."
    : "";
  return about(namesOf(astray), `never calls ${what}${advice}`, `never call ${what}${advice}`);
}

/** Work that lies in a student's other files, which marking does not take. */
export function filesNotTaken(task: Task, files: ProjectFile[] = []): Cause[] {
  const testsPath = testsPathOfTask(task);
  const own = files.filter(({ path, text }) => text.trim() && !task.files.some((file) => file.path === path));
  const isEdited = ({ path, text }: ProjectFile): boolean =>
    path === task.source && codeOf(text) !== codeOf(sourceOf(task));
  const edited = !task.mode && files.some(isEdited);
  const only = `left out: only ${task.mode === "code" ? `${task.source} and ${testsPath} are` : `${testsPath} is`} marked.`;
  return [
    ...(edited
      ? [{ text: `${task.source} was edited, but only ${testsPath} is marked, on the original.` }]
      : []),
    ...about(
      own.map(({ path }) => path),
      `is ${only}`,
      `are ${only}`,
    ),
  ];
}
