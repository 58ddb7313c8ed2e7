import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { UserError } from "../base/errors";
import { decodeText } from "../base/text/decode";
import { counted } from "../base/text/plurals";
import type { ParsePython } from "../paths/syntax/parser";
import { storedLength } from "../project/file-bytes";
import { isSafePath } from "../project/file-schema";
import { isClutter, MAX_TOTAL_BYTES } from "../project/intake";
import { type ProjectFile, withFiles } from "../project/project";
import { readCompanion } from "../project/text-file";
import { hasExercise, settle } from "../workspace/exercises/exercise";
import { forStudents } from "../workspace/exercises/students-copy";
import { isWorkspaceFile } from "../workspace/intake";
import { linkPartsOf, partIds } from "../workspace/links/contents";
import { defaultParts, withParts } from "../workspace/links/parts";
import { newWorkspace, readWorkspace, type Workspace } from "../workspace/schema";
import { environmentFor, loadParser } from "./assets";
import { chooseFunctions } from "./commands/analysing";
import { readBytes, readPython } from "./files";
import { repeatable } from "./flags";
import { loadProject, withTestsInPlace } from "./project";

export interface LinkFlags {
  function?: string;
  tests?: string;
  include?: string[];
  exclude?: string[];
}

/** All that a link could hold. */
interface Candidates {
  whole: Workspace;
  /** The path in `whole` of one that the user typed. */
  pathOf: (typed: string) => string;
  /** Files that go in only if asked for, even if the code names them. */
  onRequest: string[];
}

export function addPartOptions(command: Command): Command {
  return command
    .option("--include <path>", "put this file or folder in the link too; can be repeated", repeatable)
    .option("--exclude <path>", "keep this file or folder out of the link; can be repeated", repeatable);
}

function isBelow(path: string, folder: string): boolean {
  return folder === "" || `${path}/`.startsWith(`${folder}/`);
}

function readIncluded(typed: string, path: string): ProjectFile[] {
  if (existsSync(typed) && statSync(typed).isDirectory())
    return readdirSync(typed, { withFileTypes: true })
      .filter((entry) => !isClutter(entry.name) && (entry.isFile() || entry.isDirectory()))
      .flatMap(({ name }) => readIncluded(join(typed, name), path ? `${path}/${name}` : name));
  const bytes = readBytes(typed);
  if (!isSafePath(path))
    throw new UserError(`Cannot include ${typed}: it is outside the folder that the code is imported from.`);
  const file = readCompanion({ path, bytes });
  if (!file) throw new UserError(`Cannot include ${typed}: it is larger than 2 MB.`);
  return [file];
}

async function fromCode(parse: ParsePython, file: string, flags: LinkFlags): Promise<Candidates> {
  if (flags.tests && isWorkspaceFile({ path: flags.tests, bytes: readBytes(flags.tests) }))
    throw new UserError(`${flags.tests} is a workspace, and not a pytest file.`);
  const loaded = loadProject(parse, file, flags.tests);
  const { pathOf, project, testsPath, namedData } = loaded;
  const focal = flags.function && chooseFunctions(file, parse(readPython(file)), flags.function)[0]?.name;
  // A package may hold tests that nobody asked for.
  const own = flags.tests ? withTestsInPlace(loaded) : project.files.filter(({ path }) => path !== testsPath);
  const included = flags.include?.flatMap((typed) => readIncluded(typed, pathOf(typed))) ?? [];
  const files = withFiles(
    own,
    included.filter(({ path }) => !own.some((each) => each.path === path)),
  );
  const found = await environmentFor({}, file).packagesFor(project, flags.tests && testsPath);
  const packages = found.length > 0 ? found.map(({ name, version }) => ({ name, version })) : undefined;
  return { whole: { ...newWorkspace(files, project.source, focal), packages }, pathOf, onRequest: namedData };
}

function choose(parse: ParsePython, { whole, pathOf, onRequest }: Candidates, flags: LinkFlags) {
  const { needed: chosen, required, withheld } = defaultParts(parse, whole);
  const parts = linkPartsOf(whole);
  for (const id of onRequest.map(partIds.file)) if (chosen.delete(id)) withheld.add(id);
  const idsBelow = (typed: string): string[] => {
    const ids = parts.filter(({ name }) => isBelow(name, pathOf(typed))).map(({ id }) => id);
    // A mistyped name would otherwise leave a private file in the link.
    if (ids.length === 0 && !existsSync(typed)) throw new UserError(`There is no file or folder ${typed}.`);
    return ids;
  };
  for (const id of flags.include?.flatMap(idsBelow) ?? []) chosen.add(id);
  for (const typed of flags.exclude ?? [])
    for (const id of idsBelow(typed)) {
      if (required.has(id)) throw new UserError(`Cannot exclude ${typed}: the link is about it.`);
      chosen.delete(id);
      withheld.delete(id);
    }
  const leftOut = parts.filter(({ id }) => !chosen.has(id));
  const held = leftOut.filter(({ id }) => withheld.has(id)).map(({ name }) => name);
  return {
    workspace: withParts(parse, whole, chosen),
    withheld: held,
    unneeded: leftOut.length - held.length,
  };
}

async function build(parse: ParsePython, file: string, flags: LinkFlags): Promise<ReturnType<typeof choose>> {
  const bytes = readBytes(file);
  if (!isWorkspaceFile({ path: file, bytes }))
    return choose(parse, await fromCode(parse, file, flags), flags);
  if (flags.function || flags.tests)
    throw new UserError(
      `${file} is a workspace, with its own function and tests. Give no --function or --tests.`,
    );
  const whole = readWorkspace(decodeText(file, bytes), "file");
  if (!hasExercise(whole) || !whole.exercise.isAuthor)
    return choose(parse, { whole, pathOf: (typed) => typed.replace(/^\.\/|\/$/g, ""), onRequest: [] }, flags);
  if (flags.include?.length || flags.exclude?.length)
    throw new UserError(
      `${file} is a grading file. Choose the students' files in the page, and not with a flag.`,
    );
  console.error("This is the students' link, without the solution or any hidden faulty version.");
  return { workspace: forStudents(parse, settle(whole)), withheld: [], unneeded: 0 };
}

/** The workspace of a link to a Python file or a workspace file. What it holds is listed on standard error. */
export async function prepareLink(file: string, flags: LinkFlags) {
  const { workspace, withheld, unneeded } = await build(await loadParser(), file, flags);
  if (workspace.files.reduce((sum, each) => sum + storedLength(each), 0) > MAX_TOTAL_BYTES)
    throw new UserError("The link would hold more than 24 MB of files, which is too much to open.");
  const parts = linkPartsOf(workspace);
  const lines = [
    "The link holds:",
    ...parts.flatMap(({ name, details = [] }) => [`  ${name}`, ...details.map((each) => `    ${each}`)]),
    ...withheld.map((path) => `Left out, as it may be private, though the code names it: ${path}`),
    ...(unneeded > 0 ? [`Left out, as not needed: ${counted(unneeded, "other part")}.`] : []),
    ...(unneeded + withheld.length > 0 ? ["To add a file or a folder, give --include PATH."] : []),
  ];
  console.error(lines.join("\n"));
  const holds = parts.map(({ name, details = [] }) => [name, ...details].join(". "));
  // The listing goes into the JSON. `withheld` are the files that the code names, but that may be private.
  return { workspace, listing: { holds, withheld } };
}
