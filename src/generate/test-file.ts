import { digest } from "../judge/digest";
import { baseName } from "../judge/project";
import { blockOf, removeStatements } from "../paths/syntax/edit";
import { docstringOf } from "../paths/syntax/functions";
import { IMPORT_STATEMENTS, namesBoundBy, readImports } from "../paths/syntax/imports";
import type { ParsePython, PythonModule } from "../paths/syntax/parser";
import { partsOf } from "../paths/syntax/source";
import type { Project } from "../sandbox/protocol";
import { updateImports } from "./import-block";

/** A test, or a helper that it needs. */
export interface Generated {
  /** The names that it could go by, the best first. */
  names: string[];
  /** Its source, under the name that it is given. */
  write: (name: string) => string;
  imports: string[];
  /** The docstring's description of its path. A user's test with the same one makes it needless. */
  claim?: string;
}

// Checksums at the foot of the file tell the tests that are still as generated from the user's own.
const FOOTER_HEADING = "# Pathwise replaces a generated test only while it matches its checksum here.";
const FOOTER_LINE = /^# pathwise: (\S+)((?: \w{7})*)[ \t]*$/gm;

type Marks = Map<string, string[]>;

function splitFooter(text: string): { body: string; marks: Marks } {
  const marks: Marks = new Map();
  for (const [, name = "", sums = ""] of text.matchAll(FOOTER_LINE)) {
    marks.set(name, [...(marks.get(name) ?? []), ...sums.split(" ").filter(Boolean)]);
  }
  return { body: text.replace(FOOTER_LINE, "").replace(FOOTER_HEADING, "").trimEnd(), marks };
}

function withFooter(body: string, marks: Marks): string {
  const lines = [...marks].flatMap(([name, sums]) =>
    Array.from(
      { length: Math.ceil(sums.length / 8) },
      (_, row) => `# pathwise: ${name} ${sums.slice(row * 8, row * 8 + 8).join(" ")}`,
    ),
  );
  return `${body.trimEnd()}${lines.length > 0 ? `\n\n\n${[FOOTER_HEADING, ...lines].join("\n")}` : ""}\n`;
}

function localModules({ files, module }: Project): (name: string) => boolean {
  const own = new Set([
    module.split(".")[0],
    ...files.flatMap(({ path }) => path.replace(/\.py$/, "").split("/")),
  ]);
  return (name) => own.has(name.split(".")[0]);
}

function freeName(names: string[], taken: Set<string>): string {
  const free = names.find((name) => !taken.has(name));
  for (let number = 2; free === undefined; number++) {
    if (!taken.has(`${names.at(-1)}_${number}`)) return `${names.at(-1)}_${number}`;
  }
  return free;
}

/** Puts new tests for a function in place of its earlier ones. Tests that a person wrote or edited stay. */
export function replaceGenerated(
  parse: ParsePython,
  project: Project,
  text: string,
  focal: string,
  tests: Generated[],
): string {
  const { body, marks } = splitFooter(text);
  const old = new Set(marks.get(focal));
  const { text: remaining, released } = removeStatements(parse(body), (_, block) => old.has(digest(block)));
  const kept = parse(remaining);
  const taken = new Set(partsOf(kept.root).flatMap(namesBoundBy));
  const squeeze = (words: string): string => words.replace(/\s+/g, "");
  // Methods of different classes can share a name and a path, so generated tests make no claim.
  const generated = new Set([...marks.values()].flat());
  const { functions: own } = parse(removeStatements(kept, (_, block) => generated.has(digest(block))).text);
  const namesakes = own.filter(({ shortName }) => tests.some(({ names }) => names.includes(shortName)));
  const claims = new Set(namesakes.map((each) => squeeze(docstringOf(each) ?? "")));

  const fresh = tests.filter(({ claim }) => !claim || !claims.has(squeeze(claim)));
  const blocks = fresh.map(({ names, write }) => {
    const name = freeName(names, taken);
    taken.add(name);
    return write(name);
  });
  marks.set(focal, blocks.map(digest));

  const joined = [remaining || headingFor(project), ...blocks].join("\n\n\n");
  const add = fresh.flatMap(({ imports }) => imports);
  return withFooter(updateImports(parse, joined, { add, released, isLocal: localModules(project) }), marks);
}

/** The statements that were generated under a mark and that nobody has edited. */
export function generatedUnder(parse: ParsePython, text: string, mark: string): string[] {
  const { body, marks } = splitFooter(text);
  const file = parse(body);
  return partsOf(file.root)
    .map((statement) => blockOf(file, statement).text)
    .filter((block) => marks.get(mark)?.includes(digest(block)));
}

/** Puts more tests after those that a mark has. */
export function addGenerated(
  parse: ParsePython,
  project: Project,
  text: string,
  mark: string,
  tests: Generated[],
): string {
  const old = generatedUnder(parse, text, mark).map(
    (block): Generated => ({
      names: partsOf(parse(block).root).flatMap(namesBoundBy),
      write: () => block,
      imports: [],
    }),
  );
  return replaceGenerated(parse, project, text, mark, [...old, ...tests]);
}

/** Removes the generated statements for which `goes` holds. It leaves any that a person has edited. */
export function dropGenerated(
  parse: ParsePython,
  project: Project,
  text: string,
  goes: (name: string, mark: string) => boolean,
): string {
  const { body, marks } = splitFooter(text);
  const markOf = new Map([...marks].flatMap(([mark, sums]) => sums.map((sum) => [sum, mark] as const)));
  const dropped = new Set<string>();
  const { text: remaining, released } = removeStatements(parse(body), (statement, block) => {
    const mark = markOf.get(digest(block));
    if (mark !== undefined && namesBoundBy(statement).some((name) => goes(name, mark)))
      dropped.add(digest(block));
    return dropped.has(digest(block));
  });
  if (dropped.size === 0) return text;
  for (const [mark, sums] of marks)
    marks.set(
      mark,
      sums.filter((sum) => !dropped.has(sum)),
    );
  return withFooter(
    updateImports(parse, remaining, { add: [], released, isLocal: localModules(project) }),
    marks,
  );
}

function isFileOf(module: string, path: string): boolean {
  return `/${path.replace("/__init__.py", ".py")}`.endsWith(`/${module.replaceAll(".", "/")}.py`);
}

/**
 * Generated tests of a function that is gone would keep the whole file from being imported. Those of a function
 * in another of the project's files stay. `gone` names the functions whose tests were removed.
 */
export function dropOrphans(
  parse: ParsePython,
  project: Project,
  text: string,
  source: PythonModule,
): { text: string; gone: string[] } {
  const imported = parse(text)
    .root.descendantsOfType(IMPORT_STATEMENTS)
    .flatMap(readImports)
    .map(({ module }) => module);
  const others = project.files.filter(
    ({ path }) => path !== project.source && imported.some((module) => isFileOf(module, path)),
  );
  const modules = [source, ...others.map((file) => parse(file.text))];
  const present = new Set(modules.flatMap(({ functions }) => functions.map(({ name }) => name)));
  const gone = new Set<string>();
  const kept = dropGenerated(parse, project, text, (_, mark) => {
    const [name = ""] = mark.split("/");
    if (!present.has(name)) gone.add(name);
    return gone.has(name);
  });
  return { text: kept, gone: [...gone] };
}

export function headingFor(project: Project): string {
  return `"""Tests for ${baseName(project.source).replace(/["\\]/g, "")}. Generated ones pin what it does today, bugs included."""`;
}
