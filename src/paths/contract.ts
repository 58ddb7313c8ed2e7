import type { Clause, Contract } from "../runtime/requests";
import { bodyOf, docstringOf, type PythonFunction, parameterNodesOf } from "./syntax/functions";
import type { ParsePython } from "./syntax/parser";
import { lineOf, partsOf, type Source } from "./syntax/source";

/** What the user says of a function, as Python expressions. */
export interface GivenTerms {
  /** Over the parameters, and true of valid inputs. */
  assume?: string[];
  /** Over the parameters and `result`, and true after each call. */
  ensure?: string[];
}

const HEADING = /^(\s*):?(pre|post)(?:\[[^\]]*\])?::?(.*)$/;

const indentationOf = (line: string): number => line.search(/\S|$/);

function isUnclosed(code: string): boolean {
  const bare = code.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, "");
  return (bare.match(/[([{]/g)?.length ?? 0) > (bare.match(/[)\]}]/g)?.length ?? 0);
}

/** The `pre:` and `post:` lines of PEP 316. One with nothing after it heads a block, with a condition on each line. */
function clausesIn(docstring: string, firstLine: number): Record<"pre" | "post", Clause[]> {
  const found = { pre: [] as Clause[], post: [] as Clause[] };
  let block: { clauses: Clause[]; indentation: number } | undefined;
  for (const [index, text] of docstring.split("\n").entries()) {
    const [, margin = "", word, rest = ""] = text.match(HEADING) ?? [];
    const last = block?.clauses.at(-1);
    if (word) {
      block = {
        clauses: word === "pre" ? found.pre : found.post,
        indentation: rest.trim() ? Infinity : margin.length,
      };
      if (rest.trim()) block.clauses.push({ text: rest.trim(), line: firstLine + index });
    } else if (last && text.trim() && isUnclosed(last.text)) last.text += ` ${text.trim()}`;
    else if (block && text.trim() && indentationOf(text) > block.indentation)
      block.clauses.push({ text: text.trim(), line: firstLine + index });
    else block = undefined;
  }
  return found;
}

export function contractOf(
  source: Source,
  focal: PythonFunction,
  { assume = [], ensure = [] }: GivenTerms,
): Contract {
  const [first] = partsOf(bodyOf(focal));
  const { pre, post } = clausesIn(docstringOf(focal) ?? "", first ? lineOf(source, first) : 0);
  const given = (texts: string[]): Clause[] => texts.map((text) => ({ text, line: null }));
  return { assume: [...pre, ...given(assume)], ensure: [...post, ...given(ensure)] };
}

export function parameterNames(focal: PythonFunction): string[] {
  return parameterNodesOf(focal).flatMap(({ text }) => text.match(/^\**(\p{ID_Continue}+)/u)?.[1] ?? []);
}

/** The names that an expression takes from outside, as far as can be told without scopes. */
function namesUsedBy(parse: ParsePython, expression: string): string[] {
  const { root } = parse(`(${expression}\n)`);
  const own = root
    .descendantsOfType(["for_in_clause", "lambda"])
    .flatMap(
      (each) =>
        (each.childForFieldName("left") ?? each.childForFieldName("parameters"))?.descendantsOfType(
          "identifier",
        ) ?? [],
    );
  return root
    .descendantsOfType("identifier")
    .filter(
      (name) => name.previousSibling?.type !== "." && name.parent?.childForFieldName("name")?.id !== name.id,
    )
    .map(({ text }) => text)
    .filter((name) => !own.some(({ text }) => text === name));
}

/**
 * Shares out what was given for a whole file: a function gets the conditions whose parameters it has. One that
 * fits none goes to all, so that the mistake in it is reported.
 */
export function termsByFunction(
  parse: ParsePython,
  functions: PythonFunction[],
  given: GivenTerms,
): (focal: PythonFunction) => GivenTerms {
  const parameters = new Set(functions.flatMap(parameterNames));
  const takers = (text: string): PythonFunction[] => {
    const needed = namesUsedBy(parse, text).filter((name) => parameters.has(name));
    const fitting = functions.filter((each) => needed.every((name) => parameterNames(each).includes(name)));
    return fitting.length > 0 ? fitting : functions;
  };
  const [assume, ensure] = [given.assume, given.ensure].map((texts = []) =>
    texts.map((text) => ({ text, takers: takers(text) })),
  );
  return (focal) => {
    const own = (all: typeof assume = []): string[] =>
      all.filter((each) => each.takers.includes(focal)).map(({ text }) => text);
    return { assume: own(assume), ensure: own(ensure) };
  };
}
