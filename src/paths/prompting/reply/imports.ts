import type { Node } from "web-tree-sitter";
import type { ReplyChange } from "../../../llm/exchange";
import { applyEdits, replacing } from "../../syntax/edit";
import { boundName, type Import, isImport, readImports, writeImport } from "../../syntax/import-statements";
import { mentionsOf, namesBoundBy } from "../../syntax/imports";
import type { PythonModule } from "../../syntax/parser";
import { captures } from "../../syntax/queries";
import { field, partsOf } from "../../syntax/source";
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
