// The tests that are there for no path: how each says why it is there, and how plain ones share a `parametrize`.

import type { Node } from "web-tree-sitter";
import { groupBy } from "../../base/collections";
import { withoutControls } from "../../base/text/escapes";
import { listed } from "../../base/text/plurals";
import type { FoundTest } from "../../runtime/protocol";
import type { Mutant } from "../mutation/mutants";
import { docstringOf, type PythonFunction } from "../syntax/functions";
import { decoratorsOf, field, partsOf } from "../syntax/source";
import { docstring } from "./docstring";
import { snakeCase, testPrefix, toTestFunction } from "./naming";
import type { Generated } from "./test-file";
import { indent, wrapCode } from "./wrap";

const TABLE_DOCSTRING = "More cases, for faults that the other tests would let through.";
const REASON = /^(Catches|Tries) /;
const SHOWN_CONTEXT = 24;
const SHOWN_CHANGE = 48;
const SHOWN_SORTS = 3;

/** The change, with as much of its line around it as is quick to read. */
function excerpt(code: string, [head, tail]: Mutant["margins"]): string {
  const flat = (text: string): string => text.replace(/\s+/g, " ");
  const [before, change, after] = [
    code.slice(0, head),
    code.slice(head, code.length - tail),
    code.slice(code.length - tail),
  ].map(flat) as [string, string, string];
  const bareAfter = after.replace(/\s+#[^"']*$|:$/, "").replace(/:$/, "");
  return [
    before.length > SHOWN_CONTEXT ? `... ${before.slice(-SHOWN_CONTEXT).replace(/^\S*\s/, "")}` : before,
    change.length > SHOWN_CHANGE ? `${change.slice(0, SHOWN_CHANGE)}...` : change,
    bareAfter.length > SHOWN_CONTEXT
      ? `${bareAfter.slice(0, SHOWN_CONTEXT).replace(/\s\S*$/, "")} ...`
      : bareAfter,
  ].join("");
}

export function reasonFromMutant({ before, after, margins }: Mutant): string {
  const [right, wrong] = [excerpt(before, margins), excerpt(after, margins)];
  return wrong === "pass"
    ? `Catches leaving out \`${right}\`.`
    : `Catches \`${wrong}\` in place of \`${right}\`.`;
}

export function reasonFromSorts(sorts: string[]): string {
  return `Tries ${listed(sorts.slice(0, SHOWN_SORTS))}.`;
}

type Case = FoundTest & { row: NonNullable<FoundTest["row"]> };

function table(focal: PythonFunction, cases: [Case, ...Case[]]): Generated {
  const { call, names } = cases[0].row;
  const operator = cases.every(({ row }) => row.operator === "is") ? "is" : "==";
  const rows = cases.flatMap(({ row, purpose }) => [
    `        # ${withoutControls(purpose ?? "")}`,
    ...wrapCode(`        (${[...row.values, row.expected].join(", ")}),`),
  ]);
  const columns = [...names, "expected"];
  const body = [...docstring(TABLE_DOCSTRING), `assert ${call} ${operator} expected`];
  return {
    names: [`${testPrefix(focal)}_more_cases`],
    imports: [...new Set([...cases.flatMap(({ imports }) => imports), "import pytest"])],
    write: (name) =>
      [
        "@pytest.mark.parametrize(",
        `    (${columns.map((each) => `"${each}"`).join(", ")}),`,
        "    [",
        ...rows,
        "    ],",
        ")",
        `def ${name}(${columns.join(", ")}):`,
        ...indent(body).flatMap(wrapCode),
      ].join("\n"),
    extra: "table",
  };
}

/** Cases that make the same call share a table. */
export function writeExtras(focal: PythonFunction, found: FoundTest[]): Generated[] {
  return [...groupBy(found, (test) => test.row?.call ?? test).values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    if (rest.length > 0) return table(focal, [first, ...rest] as [Case, ...Case[]]);
    const ending = first.purpose?.startsWith("Tries") ? "on_other_values" : "unlike_mutant";
    const name = `${testPrefix(focal)}_${snakeCase(first.behaviour)}_${ending}`;
    return { ...toTestFunction(first, [name], [first.purpose ?? ""]), extra: "single" };
  });
}

/** A row of a table, or a test of its own. */
export interface ExtraCase {
  reason: string;
  /** Of a row, the values as they are written. The last is the expected one. */
  values?: string[];
}

function rowsOf(decorator: Node | undefined): ExtraCase[] {
  const list = decorator?.type === "call" ? partsOf(field(decorator, "arguments"))[1] : undefined;
  return (list ? partsOf(list) : []).map((row) => ({
    reason:
      row.previousNamedSibling?.type === "comment" ? row.previousNamedSibling.text.replace(/^#\s*/, "") : "",
    values: partsOf(row).map(({ text }) => text),
  }));
}

/** One for each case of a test function that is such a test, in their order. Any other has none. */
export function extraCasesOf(test: PythonFunction): ExtraCase[] {
  const text = docstringOf(test)?.replace(/\s+/g, " ").trim() ?? "";
  if (text === TABLE_DOCSTRING) return rowsOf(decoratorsOf(test.node)[0]);
  return REASON.test(text) ? [{ reason: text }] : [];
}
