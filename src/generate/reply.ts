import type { Node } from "web-tree-sitter";
import type { Path } from "../paths/path";
import { isDocstring, nameOf } from "../paths/syntax/functions";
import {
  boundName,
  IMPORT_STATEMENTS,
  namesBoundBy,
  namesIn,
  readImports,
  writeImport,
} from "../paths/syntax/imports";
import type { ParsePython, PythonModule } from "../paths/syntax/parser";
import { endLineOf, field, lineOf, linesOf, partsOf } from "../paths/syntax/source";
import { dedent } from "../paths/syntax/tidy";
import { docstring, indent, pathClaim } from "./naming";
import { namesOfModule, type Subject, stubName } from "./prompt";
import type { Generated } from "./test-file";

const FENCED = /^[ \t]*```[^\n]*\n([\s\S]*?)(?:^[ \t]*```|(?![\s\S]))/gm;
const TEST_DEFINITION = /^\s*(async )?def test/m;

/** The code in a reply. One that only continues the stub gets the stub's first line back. */
export function codeOf(reply: string, name: string): string {
  const answer = reply.replace(/\r\n?/g, "\n").replace(/<think>[\s\S]*?(<\/think>|$)/g, "");
  const blocks = [...answer.matchAll(FENCED)].map(([, code = ""]) => code);
  const block =
    blocks.findLast((code) => code.includes(`def ${name}(`)) ??
    blocks.find((code) => TEST_DEFINITION.test(code)) ??
    blocks[0];
  const code = dedent(
    block ?? answer.slice(Math.max(0, answer.search(/^((async )?def |import |from |@pytest|[ \t]+\S)/m))),
  ).trimEnd();
  return TEST_DEFINITION.test(code) ? code : [`def ${name}():`, ...indent(code.split("\n"))].join("\n");
}

function definitionOf(statement: Node): Node {
  return statement.childForFieldName("definition") ?? statement;
}

function sourceOf(reply: PythonModule, node: Node): string {
  return linesOf(reply, lineOf(reply, node), endLineOf(reply, node));
}

function rowsBetween(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** The statements that define what `mentioned` names, and what those use in turn. It adds to `mentioned`. */
function helpersFor(mentioned: Set<string>, candidates: Node[]): Node[] {
  const used = new Set<Node>();
  for (const name of mentioned) {
    for (const node of candidates.filter((each) => namesBoundBy(each).includes(name))) {
      used.add(node);
      for (const each of namesIn(node)) mentioned.add(each);
    }
  }
  return candidates.filter((node) => used.has(node));
}

/** A file such as `my-fees.py` cannot be named in an import statement. */
function importFrom(moduleName: string, name: string): string[] {
  return /^(\p{ID_Start}|_)[\p{ID_Continue}.]*$/u.test(moduleName)
    ? [`from ${moduleName} import ${name}`]
    : ["import importlib", `${name} = importlib.import_module(${JSON.stringify(moduleName)}).${name}`];
}

/** The test under our name and docstring, without the imports inside it of the names in `replaced`. */
function rewrite(
  reply: PythonModule,
  test: Node,
  claim: string,
  replaced: Set<string>,
): ((name: string) => string) | undefined {
  const definition = definitionOf(test);
  const body = field(definition, "body");
  const isReplaced = (node: Node): boolean =>
    IMPORT_STATEMENTS.includes(node.type) && namesBoundBy(node).every((name) => replaced.has(name));
  const statements = partsOf(body).filter(
    (node, index) => !(index === 0 && isDocstring(node)) && !isReplaced(node),
  );
  if (statements.length === 0) return undefined;
  const colon = definition.children.find(({ type }) => type === ":") ?? body;
  const isOneLine = lineOf(reply, colon) === lineOf(reply, body);
  // Whole lines keep the comments, and statements that share a line stay on it.
  const rowsOf = (node: Node): number[] => rowsBetween(lineOf(reply, node), endLineOf(reply, node));
  const kept = new Set(statements.flatMap(rowsOf));
  const dropped = new Set(
    partsOf(body)
      .flatMap(rowsOf)
      .filter((row) => !kept.has(row)),
  );
  const lines = isOneLine
    ? statements.map(({ text }) => `    ${text}`)
    : rowsBetween(lineOf(reply, colon) + 1, Math.max(...kept))
        .filter((row) => !dropped.has(row))
        .map((row) => linesOf(reply, row, row));
  const margin = isOneLine ? "    " : (sourceOf(reply, statements[0] ?? body).match(/^\s*/)?.[0] ?? "");
  const named = field(definition, "name");
  const [before, after] = [
    reply.text.slice(test.startIndex, named.startIndex),
    reply.text.slice(named.endIndex, colon.endIndex),
  ];
  return (name) =>
    [before + name + after, ...docstring(claim).map((line) => line && margin + line), ...lines].join("\n");
}

/**
 * The test in a reply, after the helpers that it uses. Names that the module has are imported from
 * the module, whatever the reply said of them: so a copy of the focal function is never tested.
 */
export function readReply(parse: ParsePython, code: string, subject: Subject, path: Path): Generated[] {
  const reply = parse(code);
  const statements = partsOf(reply.root);
  const name = stubName(subject, path);
  const tests = statements.filter(
    (node) =>
      definitionOf(node).type === "function_definition" && nameOf(definitionOf(node)).startsWith("test"),
  );
  const test = tests.find((node) => nameOf(definitionOf(node)) === name) ?? tests.at(-1);
  const ofModule = namesOfModule(subject);
  const claim = pathClaim(path);
  const write = test && rewrite(reply, test, claim, ofModule);
  if (!test || !write) return [];

  const mentioned = namesIn(test);
  const helpers = helpersFor(
    mentioned,
    statements.filter(
      (node) =>
        !IMPORT_STATEMENTS.includes(node.type) &&
        !tests.includes(node) &&
        !namesBoundBy(node).some((each) => ofModule.has(each)),
    ),
  );

  const theirs = statements
    .filter(({ type }) => IMPORT_STATEMENTS.includes(type))
    .flatMap(readImports)
    .filter((each) => mentioned.has(boundName(each)));
  const imports = [
    ...theirs
      .filter((each) => !ofModule.has(boundName(each)))
      .map((each) =>
        writeImport(ofModule.has(each.member ?? "") ? { ...each, module: subject.moduleName } : each),
      ),
    ...[...mentioned]
      .filter((each) => ofModule.has(each))
      .flatMap((each) => importFrom(subject.moduleName, each)),
    ...["pytest", subject.moduleName]
      .filter((each) => mentioned.has(each) && !ofModule.has(each))
      .map((each) => `import ${each}`),
  ];
  return [
    ...helpers.map(
      (node, index): Generated => ({
        names: [`${name} helper ${index}`],
        write: () => sourceOf(reply, node),
        imports: [],
      }),
    ),
    { names: [name], write, imports, claim },
  ];
}
