import type { Node } from "web-tree-sitter";
import type { Clause } from "../../../runtime/requests";
import type { Analysis } from "../../analysis";
import { bodyOf } from "../../syntax/functions";
import type { ParsePython } from "../../syntax/parser";
import { partsOf } from "../../syntax/source";

export type ParsedClause = Clause & { node: Node };

/** It is undefined unless the text is one expression that binds no name. */
export function parseClause(parse: ParsePython, clause: Clause): ParsedClause | undefined {
  const { root, problem } = parse(`(${clause.text}\n)`);
  const [statement, another] = partsOf(root);
  const [node] = statement ? partsOf(statement) : [];
  const isPlain = !problem && !another && root.descendantsOfType("named_expression").length === 0;
  return isPlain && node?.type === "parenthesized_expression" ? { ...clause, node } : undefined;
}

/** Only the outermost call is checked against them, so a function that calls itself has none. */
export function assumptionsForEveryCall({ contract, focal }: Analysis, parse: ParsePython): ParsedClause[] {
  const names = bodyOf(focal).descendantsOfType("identifier");
  if (contract.assume.length === 0 || names.some(({ text }) => text === focal.shortName)) return [];
  return contract.assume.flatMap((clause) => parseClause(parse, clause) ?? []);
}
