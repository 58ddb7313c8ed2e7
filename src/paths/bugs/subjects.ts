import { baseName, folderOf } from "../../base/file-paths";
import type { Project } from "../../project/project";
import type { Analysis } from "../analysis";
import type { PythonModule } from "../syntax/parser";
import { isStub } from "../syntax/redefinitions";
import { nameOf } from "../syntax/source";

const NO_NAMES: ReadonlySet<string> = new Set();
const PRIVATE_NAMES = /\b_(?!_\w*__\b)\w+/g;

/** What a library's module calls itself and the library does not offer, and the private names that other files use. */
export function unexportedNames(
  { files, source }: Project,
  { root, text }: PythonModule,
): ReadonlySet<string> {
  const inits = files.filter(
    ({ path }) => baseName(path) === "__init__.py" && source.startsWith(`${folderOf(path)}/`),
  );
  const listed = /^__all__\b[^=]*=\s*[[(]([^\])]*)/m.exec(text)?.[1];
  const star = `${baseName(source).replace(/\.py$/, "")} import *`;
  const offersAll = inits.some(({ path, text }) => path === source || text.includes(star));
  if (inits.length === 0 && listed === undefined) return NO_NAMES;
  const shared = files.flatMap(({ path, text }) =>
    path === source ? [] : (text.match(PRIVATE_NAMES) ?? []),
  );
  if (offersAll && listed === undefined) return new Set(shared);
  const offers = [listed ?? "", ...inits.filter(({ path }) => path !== source).map(({ text }) => text)];
  const offered = new Set(offers.join(" ").match(/\p{ID_Continue}+/gu));
  const called = root.namedChildren.flatMap((statement) => {
    const definition = statement.childForFieldName("definition") ?? statement;
    if (!definition.type.endsWith("_definition")) return [];
    const callees = definition
      .descendantsOfType("call")
      .map((call) => call.childForFieldName("function")?.text ?? "");
    return callees.filter((name) => name !== nameOf(definition));
  });
  return new Set([...shared, ...called.filter((name) => !offered.has(name))]);
}

/**
 * Whether it is a helper that the file's own code calls, and that says nothing of what it takes. Those callers decide
 * what it is given, so a search of the whole file checks it through them.
 */
export function isInternal({ module, focal, contract }: Analysis, unexported = NO_NAMES): boolean {
  const isPrivate = focal.nested || focal.name.split(".").some((part) => /^_(?!_.*__$)/.test(part));
  const hasTerms = contract.assume.length + contract.ensure.length > 0;
  const name = focal.shortName.replace(/[^\p{ID_Continue}]/gu, "");
  const mentions = isPrivate
    ? (module.text.match(new RegExp(`(?<!\\p{ID_Continue})${name}(?!\\p{ID_Continue})`, "gu"))?.length ?? 0)
    : 0;
  const isUnexported = unexported.has(focal.name.split(".")[0] ?? "") || (isPrivate && unexported.has(name));
  return !hasTerms && (focal.nested || mentions > 1 || isUnexported);
}

/** The functions that a search of a whole file calls, and the names of those that it reaches only through them. */
export function subjectsOf(
  project: Project,
  module: PythonModule,
  analyses: Analysis[],
): { chosen: Analysis[]; helpers: string[] } {
  const callable = analyses.filter(({ focal }) => !isStub(focal.node));
  const unexported = unexportedNames(project, module);
  const outer = callable.filter((each) => !isInternal(each, unexported));
  const chosen = [outer, callable].find(({ length }) => length > 0) ?? analyses;
  return {
    chosen,
    helpers: callable.filter((each) => !chosen.includes(each)).map(({ focal }) => focal.name),
  };
}
