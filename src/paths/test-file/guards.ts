import { getOrInsert } from "../../base/collections";
import type { Project } from "../../project/project";
import { applyEdits } from "../syntax/edit";
import { namesDeclaredBy } from "../syntax/globals";
import { boundName, type Import, readImports, writeImport } from "../syntax/import-statements";
import { namesIn } from "../syntax/imports";
import type { ParsePython } from "../syntax/parser";
import { type Block, deletingBlock, readTestFile } from "./blocks";
import { localModules, updateImports, withoutImports } from "./import-block";
import { fileOfModule } from "./namespace";

function guardFor(each: Import): string {
  return `try:\n    ${writeImport(each)}\nexcept ImportError:\n    pass  # It is gone. Its tests fail, and the others still run.`;
}

function guardedBy({ node, text }: Block): Import | undefined {
  const statement = node.type === "try_statement" && node.descendantsOfType("import_from_statement")[0];
  const [each] = statement ? readImports(statement) : [];
  return each && text === guardFor(each) ? each : undefined;
}

/**
 * One import of a name that is gone would keep every test from running. Where generated tests use such a name,
 * its import is put in a `try`, until the name is back or nothing uses it.
 */
export function guardImports(parse: ParsePython, project: Project, text: string): string {
  const file = readTestFile(parse(text));
  const known = new Map<string, Set<string>>();
  const isMissing = ({ module, member }: Import): boolean => {
    const source = fileOfModule(project, module);
    if (!source || !member || fileOfModule(project, `${module}.${member}`)) return false;
    if (new RegExp(`\\bglobals\\(\\)|\\bglobal .*\\b${member.replace("*", "")}\\b`).test(source.text))
      return false;
    const names = getOrInsert(known, module, () => new Set(namesDeclaredBy(parse(source.text).root)));
    return member !== "*" && ![member, "*", "__getattr__"].some((name) => names.has(name));
  };
  const isUsedBy = (blocks: Block[], each: Import): boolean =>
    blocks.some(
      ({ node, text: code }) => code.includes(boundName(each)) && namesIn(node).has(boundName(each)),
    );
  const generated = file.blocks.filter(({ tag }) => tag);
  const needsGuard = (each: Import): boolean => isMissing(each) && isUsedBy(generated, each);

  const add: string[] = [];
  const edits = file.blocks.flatMap((block) => {
    if (block.node.type === "import_from_statement") {
      add.push(...readImports(block.node).filter(needsGuard).map(guardFor));
      return withoutImports(text, block.node, needsGuard);
    }
    const each = guardedBy(block);
    if (!each) return [];
    const others = file.blocks.filter((other) => other !== block);
    const isUsed = isUsedBy(others, each);
    if (isUsed && isMissing(each)) return [];
    if (isUsed) add.push(writeImport(each));
    const start = text.slice(0, block.start).trimEnd().length;
    return [start > 0 ? { start, end: block.end, text: "" } : deletingBlock(file, block)];
  });
  if (edits.length === 0) return text;
  const change = { add, released: new Set<string>(), isLocal: localModules(project) };
  return updateImports(parse, applyEdits(text, edits), change);
}
