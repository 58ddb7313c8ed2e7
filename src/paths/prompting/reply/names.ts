import type { Node } from "web-tree-sitter";
import type { ReplyChange } from "../../../llm/exchange";
import { applyEdits, replacing } from "../../syntax/edit";
import { isDocstring } from "../../syntax/functions";
import { boundName, type Import, isImport, readImports, writeImport } from "../../syntax/import-statements";
import { mentionsOf, namesBoundBy } from "../../syntax/imports";
import type { PythonModule } from "../../syntax/parser";
import { captures } from "../../syntax/queries";
import { definitionOf, field, partsOf } from "../../syntax/source";
import { type Support, supportFrom } from "../../test-file/candidate";
import { type CodeUnderTest, importFrom, topNameOf } from "../subject";

function importsOf({ root }: PythonModule): Import[] {
  return partsOf(root).filter(isImport).flatMap(readImports);
}

/** The names that the module has once it is imported. */
export function namesOfModule({ module }: CodeUnderTest): Set<string> {
  const isSkipped = ({ text }: Node): boolean => /^if (__name__|(\w+\.)?TYPE_CHECKING)/.test(text);
  return new Set(partsOf(module.root).flatMap((node) => (isSkipped(node) ? [] : namesBoundBy(node))));
}

const packageOf = (module: string): string => module.split(".")[0] ?? "";

/** The right way to import a name of the context: as the module does, or else from the module. */
export function importOf(subject: CodeUnderTest, name: string): Support {
  const own = importsOf(subject.module).find(
    (each) => boundName(each) === name && !each.module.startsWith("."),
  );
  return own
    ? supportFrom(own)
    : { names: [name], source: importFrom(subject.moduleName, name), isImport: true };
}

/** Whether the reply imports this module only to reach the focal function in it, as in `your_module.f(1)`. */
function standsForModule(reply: PythonModule, subject: CodeUnderTest, each: Import): boolean {
  const name = boundName(each);
  const taken = mentionsOf(reply.root, name).flatMap(({ parent }) =>
    parent?.type === "attribute" ? [field(parent, "attribute").text] : [],
  );
  const isKnown = importsOf(subject.module).some((own) => boundName(own) === name);
  const isAlsoBare = mentionsOf(reply.root, topNameOf(subject)).length > 0;
  return taken.includes(topNameOf(subject)) && !isKnown && !isAlsoBare && !namesOfModule(subject).has(name);
}

function corrected(reply: PythonModule, subject: CodeUnderTest, each: Import): Support {
  const { moduleName, module } = subject;
  const name = each.member ?? packageOf(each.module);
  const own = importsOf(module).find((theirs) => boundName(theirs) === name);
  if (standsForModule(reply, subject, each)) {
    const isRight = [each.module, each.member].filter(Boolean).join(".") === moduleName;
    return supportFrom(isRight ? each : { module: moduleName, alias: boundName(each) });
  }
  // `import datetime` is right, though the module has `from datetime import datetime`.
  const isRight =
    !each.member ||
    !namesOfModule(subject).has(name) ||
    (own && packageOf(own.module) === packageOf(each.module));
  if (isRight || each.module === moduleName) return supportFrom(each);
  return each.alias ? supportFrom({ ...each, module: moduleName }) : importOf(subject, name);
}

/**
 * The reply's imports, with those of names in the context made right, and its code with the same
 * correction in the targets of `patch`.
 */
export function correctImports(
  reply: PythonModule,
  subject: CodeUnderTest,
  changes: ReplyChange[],
): { imports: Support[]; text: string } {
  const wrongModules = new Set(["__main__"]);
  const imports = importsOf(reply).flatMap((each) => {
    const written = writeImport(each);
    if (each.member === "*") {
      changes.push({ note: "Imported by name what was imported with a star.", code: written });
      wrongModules.add(each.module);
      return [];
    }
    const right = corrected(reply, subject, each);
    if (right.source === written) return [right];
    changes.push({
      note: "Replaced an import.",
      code: `- ${written}\n+ ${right.source.replaceAll("\n", "\n+ ")}`,
    });
    if (right.source.includes(subject.moduleName)) wrongModules.add(each.module);
    return [right];
  });
  wrongModules.delete(subject.moduleName);

  const edits = captures(reply.root, "patch-targets", "target").flatMap((node) => {
    const wrong = [...wrongModules].find((module) => node.text.startsWith(`${module}.`));
    if (!wrong) return [];
    const target = subject.moduleName + node.text.slice(wrong.length);
    changes.push({ note: "Replaced the target of a patch.", code: `- ${node.text}\n+ ${target}` });
    return [replacing(node, target)];
  });
  return { imports, text: applyEdits(reply.text, edits) };
}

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
