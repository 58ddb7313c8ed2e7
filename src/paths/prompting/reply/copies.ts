import type { Node } from "web-tree-sitter";
import { isDocstring } from "../../syntax/functions";
import { isImport } from "../../syntax/import-statements";
import { namesBoundBy } from "../../syntax/imports";
import type { PythonModule } from "../../syntax/parser";
import { definitionOf, field, partsOf } from "../../syntax/source";
import type { Support } from "../../test-file/candidate";
import { type CodeUnderTest, topNameOf } from "../subject";

/** A function's body without docstring, comments, layout and style of quotes. */
function normalisedBody(definition: Node): string {
  const tokens = (node: Node): string[] =>
    node.type === "comment"
      ? []
      : node.childCount === 0 || node.type === "string"
        ? [node.text]
        : node.children.flatMap(tokens);
  const body = partsOf(field(definition, "body")).filter((node) => !isDocstring(node));
  return body.flatMap(tokens).join(" ").replaceAll("'", '"');
}

/**
 * Whether the reply has a version of the focal function of its own, for which its tests were written.
 * A faithful copy or an empty placeholder is none: the real function simply takes its place.
 */
export function redefinesFocal(reply: PythonModule, subject: CodeUnderTest): boolean {
  const { focal } = subject;
  const top = topNameOf(subject);
  // `f = module.f` is one more way to import it.
  const isAssigned = partsOf(reply.root)
    .filter(({ type, text }) => type === "expression_statement" && !text.endsWith(`.${top}`))
    .some((node) => namesBoundBy(node).includes(top));
  const copies = reply.functions.filter(({ name }) => name.split("#")[0] === focal.name.split("#")[0]);
  const isFaithful = (essence: string): boolean =>
    /^(pass|\.\.\.|)$/.test(essence) || essence === normalisedBody(focal.node);
  return isAssigned || (copies.length > 0 && !copies.some(({ node }) => isFaithful(normalisedBody(node))));
}

/** A mock that is assigned to a module or a class, and not patched in, would stay for every later test. */
export function overwritesFocal(test: Node, { focal }: CodeUnderTest, support: Support[]): boolean {
  const imported = support.filter(({ isImport }) => isImport).flatMap(({ names }) => names);
  return test.descendantsOfType("assignment").some((node) => {
    const [owner = "", ...attributes] = field(node, "left").text.split(".");
    return attributes.at(-1) === focal.shortName && imported.includes(owner);
  });
}

/** The reply's copies of what the module defines, in whose place the real ones are imported. */
export function isCopy(statement: Node, ofModule: Set<string>): boolean {
  const isOwn =
    /^@.*\bfixture\b/.test(statement.text) && definitionOf(statement).type === "function_definition";
  return !isOwn && !isImport(statement) && namesBoundBy(statement).some((name) => ofModule.has(name));
}
