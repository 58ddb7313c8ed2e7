import { requireValid } from "../../paths/run/validity";
import { isBuiltin } from "../../paths/syntax/builtins";
import type { PythonFunction } from "../../paths/syntax/functions";
import { namesBoundBy } from "../../paths/syntax/imports";
import { field, partsOf } from "../../paths/syntax/source";
import type { MarkingContext, TaskContext } from "../goals/kind";
import { sourceOf } from "../task";
import type { Shortfall } from "./marks";

// A call is checked if some test fails when that call alone goes wrong. `marking/spoiling.py` makes it do so.

/** A state, a method, the next state, and whether to spoil that call. An object starts in state 0. */
export type Move = [number, string, number, boolean];
type Plan = { functions: string[] } & ({ condition: string } | { moves: Move[] });

export interface Aim extends Shortfall {
  /** In Python, over the function's parameters and the module's names. */
  condition: string;
}

/** The source, with a last line that calls one of the hooks of `marking/watch.py`. */
export function withHook(source: string, hook: "spoil" | "refuse_wildcards", argument: string): string {
  return `${source}\nvars(__import__("builtins"))["@${hook}"](globals(), ${JSON.stringify(argument)})\n`;
}

/** For each plan, whether a test notices. `idle` spoils nothing, so that no test can tell a plan by its wrapper. */
export async function noticed(
  { task, runOn }: MarkingContext,
  idle: Plan,
  plans: Plan[],
): Promise<boolean[]> {
  const textOf = (plan: Plan): string => withHook(sourceOf(task), "spoil", JSON.stringify(plan));
  const kills = await runOn(
    plans.map((plan) => ({ text: textOf(plan) })),
    { right: textOf(idle) },
  );
  return kills.map((kill) => kill !== undefined && kill.cause !== "import");
}

/** Those in which no checked call falls. */
export async function missedAmong<T extends Aim>(aims: T[], context: MarkingContext): Promise<T[]> {
  const functions = [context.code.analysis().focal.name];
  const plans = aims.map(({ condition }) => ({ functions, condition }));
  const hits = await noticed(context, { functions, condition: "False" }, plans);
  return aims.filter((_, index) => !hits[index]);
}

export function whyNotSpoilable({ name, node, nested }: PythonFunction): string | undefined {
  const isPlain = !/^async\b/.test(node.text) && node.descendantsOfType("yield").length === 0;
  const isProperty = /^@.*\b(\w*property|setter)\b/m.test(
    node.parent?.type === "decorated_definition" ? node.parent.text : "",
  );
  return isPlain && !isProperty && !nested && !name.endsWith(".__init__")
    ? undefined
    : `This goal needs a plain function or method, and ${name} is none.`;
}

/** Why a condition cannot be used: it is no expression, or names what a call does not have. */
export async function checkConditions(
  conditions: string[],
  { code, sandbox, task, signal }: TaskContext,
  more: string[] = [],
): Promise<string | undefined> {
  const { focal, module } = code.analysis();
  const parameters = partsOf(field(focal.node, "parameters")).map(({ text }) => text.match(/\p{IDC}+/u)?.[0]);
  const known = new Set([...more, ...parameters, ...partsOf(module.root).flatMap(namesBoundBy)]);
  for (const condition of conditions) {
    const text = `(\n${condition}\n)`;
    const isValid = await requireValid(sandbox, task.source, text, signal).then(
      () => condition.trim() !== "",
      () => false,
    );
    signal?.throwIfAborted();
    if (!isValid) return `"${condition}" is not a Python expression.`;
    const { root } = code.parse(text);
    const bound = root
      .descendantsOfType(["for_in_clause", "lambda_parameters"])
      .map((each) => each.text)
      .join(" ");
    const stranger = root.descendantsOfType("identifier").find(({ text: name, parent, id }) => {
      const isLabel = ["attribute", "name"].some((part) => parent?.childForFieldName(part)?.id === id);
      return !isLabel && !known.has(name) && !isBuiltin(name) && !bound.match(/\p{IDC}+/gu)?.includes(name);
    });
    if (stranger) return `"${condition}" names ${stranger.text}, which is no parameter of ${focal.name}.`;
  }
  return undefined;
}
