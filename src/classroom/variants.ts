import { digest } from "../base/digest";
import { scramble } from "../base/random";
import { withSource } from "./modes";
import type { Exercise, Task } from "./schema";
import { sourceOf } from "./task";

// A task's `constants` is a text with a line such as `LIMIT = 40 | 45 | 50` for each. A student gets one column of them.

export const MOST_VARIANTS = 12;

const LINE = /^\s*([A-Za-z_]\w*)\s*=(.*)$/;
/** A bar in a string parts nothing. */
const VALUE = /(?:"[^"]*"|'[^']*'|[^|])+/g;

export interface Constant {
  name: string;
  values: string[];
  line: string;
}

export function constantsOf({ constants = "" }: Pick<Task, "constants">): Constant[] {
  return constants
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const [, name = "", values = ""] = line.match(LINE) ?? [];
      return { name, line, values: (values.match(VALUE) ?? []).map((each) => each.trim()) };
    });
}

export function checkConstants(task: Task): string | undefined {
  const constants = constantsOf(task);
  const wrong = constants.find(({ values }) => values.length < 2 || values.includes(""));
  if (wrong)
    return `"${wrong.line.trim()}" is not a constant with its values. Write it like LIMIT = 40 | 45 | 50.`;
  if (constants.some(({ values }) => values.length !== variantCount(task)))
    return "Give each constant as many values as the first.";
  if (variantCount(task) > MOST_VARIANTS) return `A constant can have up to ${MOST_VARIANTS} values.`;
  const plain = JSON.stringify({ ...task, constants: undefined });
  const unused = constants.find(
    ({ name }) => !assignmentOf(name).test(sourceOf(task)) && !plain.includes(`{${name}}`),
  );
  return unused && `${task.source} has no line ${unused.name} = ..., and no text has {${unused.name}}.`;
}

export function variantCount(task: Task): number {
  return constantsOf(task)[0]?.values.length || 1;
}

/** Hand-ins are graded by it, so it must not change. */
export function variantFor(task: Task, studentId: string): number {
  const id = studentId.normalize("NFKC").replace(/\s/g, "").toLowerCase();
  return (scramble(Number.parseInt(digest(`${task.id} ${id}`), 36)) >>> 0) % variantCount(task);
}

export function describeVariant(task: Task, variant: number): string {
  return constantsOf(task)
    .map(({ name, values }) => `${name} = ${values[variant]}`)
    .join(", ");
}

function assignmentOf(name: string): RegExp {
  return new RegExp(`^(${name}[ \\t]*(?::[^=\\n]+)?=)(?!=).*$`, "m");
}

/** Python, with each constant's line at the top level changed. */
export function variedCode(task: Task, variant: number, text: string): string {
  return constantsOf(task).reduce(
    (code, { name, values }) => code.replace(assignmentOf(name), (_, start) => `${start} ${values[variant]}`),
    text,
  );
}

/** The lecturer's tests must not take a constant from the student's code, where it could be anything. */
function withOwnConstants(suite: string, values: Map<string, string | undefined>): string {
  return suite.replace(/^from \S+ import (\([^)]*\)|.*).*$/gm, (line, names: string) =>
    [...values]
      .filter(([name]) => names.match(/\w+|\*/g)?.some((each) => each === name || each === "*"))
      .reduce((text, [name, value]) => `${text}\n${name} = ${value}`, line),
  );
}

/** The task as one student gets it. In its texts and its goals, `{NAME}` stands for a constant's value. */
export function varied(task: Task, variant: number): Task {
  const values = new Map(constantsOf(task).map((each) => [each.name, each.values[variant]]));
  if (values.size === 0) return task;
  const code = <T extends string | undefined>(text: T): T => (text && variedCode(task, variant, text)) as T;
  const filled = <T>(part: T): T =>
    JSON.parse(JSON.stringify(part), (_, value) =>
      typeof value === "string"
        ? value.replace(/\{(\w+)\}/g, (whole, name) => values.get(name) ?? whole)
        : value,
    );
  const { title, text, hints, goals, starter, starterSource, hiddenSource, suite, faults } = task;
  return {
    ...withSource(task, code(sourceOf(task))),
    ...filled({ title, text, hints, goals }),
    starter: code(starter),
    starterSource: code(starterSource),
    hiddenSource: code(hiddenSource),
    suite: suite && withOwnConstants(code(suite), values),
    faults: faults?.map((each) => ({ ...each, text: code(each.text), base: code(each.base) })),
    constants: undefined,
  };
}

export function needsStudentId({ tasks, isAuthor }: Exercise): boolean {
  return !isAuthor && tasks.some((task) => variantCount(task) > 1);
}

export function forStudentId(exercise: Exercise, id: string): Exercise {
  const tasks = exercise.tasks.map((task) => varied(task, variantFor(task, id)));
  return { ...exercise, tasks, variedFor: id };
}
