import type { Node } from "web-tree-sitter";
import { blocksOf } from "../../../llm/code-blocks";
import type { ReplyChange } from "../../../llm/exchange";
import type { Reply } from "../../../llm/llm";
import { applyEdits, deleting, type Edit, replacing, sourceOf } from "../../syntax/edit";
import { isDocstring } from "../../syntax/functions";
import { isImport } from "../../syntax/import-statements";
import { firstFreeName, mentionsOf, namesBoundBy } from "../../syntax/imports";
import type { ParsePython, PythonModule } from "../../syntax/parser";
import { definitionOf, field, nameOf, partsOf, withDecorators } from "../../syntax/source";
import { type Candidate, type Support, supportFor, supportFrom, supportsIn } from "../../test-file/candidate";
import { withDocstring } from "../../test-file/docstring";
import { testsIn } from "../../test-file/test-functions";
import type { CodeUnderTest } from "../subject";
import { avoidClashes } from "./clashes";
import { correctImports, importOf, isCopy, namesOfModule, overwritesFocal, redefinesFocal } from "./names";
import { withImportsOnTop, withoutAsyncTests, withTestFunction } from "./shape";

export interface ReplyReader {
  parse: ParsePython;
  subject: CodeUnderTest;
  /** Drops lines from the end until CPython compiles the rest. */
  trim: (code: string) => Promise<string>;
}

export interface Expectation {
  /** The stub's name. */
  name: string;
  /** With it, one test is wanted, and gets the stub's name and this docstring. Without it, all are. */
  docstring?: string[];
  /** The tests that the prompt showed. A reply may repeat them, or lean on their helpers. */
  earlier: Candidate[];
  /** What else the test file defines. */
  present: Support[];
}

function doesSomething(test: Node): boolean {
  const isIdle = (node: Node): boolean =>
    isDocstring(node) || /^(pass|\.\.\.)$/.test(node.text) || isImport(node);
  return !partsOf(field(test, "body")).every(isIdle);
}

function classNameFor(testName: string): string {
  return testName.replace(/(?:^|_)+(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Leaves one test in the statement, under this name and docstring. A class is named after it. */
export function retitle(
  parse: ParsePython,
  source: string,
  name: string,
  docstring: string[],
  index = 0,
): Pick<Candidate, "name" | "source"> {
  const file = parse(source);
  const [statement] = partsOf(file.root);
  const tests = statement ? testsIn(statement) : [];
  const test = tests[index];
  if (!statement || !test) return { name, source };
  const owner = definitionOf(statement).type === "class_definition" ? definitionOf(statement) : undefined;
  const others = tests.filter((each) => each !== test).map((each) => deleting(file, withDecorators(each)));
  const isKept = ({ startIndex }: Node): boolean =>
    !others.some(({ start, end }) => start <= startIndex && startIndex < end);
  const mentions = owner ? mentionsOf(owner, nameOf(owner)).filter(isKept) : [];
  const edits = [
    ...others,
    replacing(field(test, "name"), name),
    ...mentions.map((node) => replacing(node, classNameFor(name))),
  ];
  return {
    name: owner ? classNameFor(name) : name,
    source: withDocstring(parse, applyEdits(source, edits).trimEnd(), docstring),
  };
}

type ReplyText = Pick<Reply, "text" | "isCut" | "stoppedBy">;
type Chosen = Pick<Candidate, "name" | "source">;

/** The test with the stub's name; else the last one that the prompt did not hold. */
function chooseOne(
  parse: ParsePython,
  reply: PythonModule,
  { name, earlier }: Expectation,
  docstring: string[],
  changes: ReplyChange[],
): Chosen[] {
  const shown = new Set(
    earlier.flatMap(({ source }) => parse(source).functions.map(({ shortName }) => shortName)),
  );
  const all = partsOf(reply.root).flatMap((statement) =>
    testsIn(statement).map((test, index) => ({ statement, test, index, name: nameOf(test) })),
  );
  const usable = all.filter(({ test }) => doesSomething(test));
  const chosen =
    usable.findLast((each) => each.name === name) ?? usable.findLast((each) => !shown.has(each.name));
  const others = all.filter((each) => each !== chosen).map((each) => each.name);
  if (others.length > 0)
    changes.push({
      note: `Left out ${[...new Set(others)].join(", ")}, as ${chosen ? "one test was asked for" : "empty or not new"}.`,
    });
  if (!chosen) return [];
  if (chosen.name !== name) changes.push({ note: `Renamed ${chosen.name} to ${name}.` });
  return [retitle(parse, sourceOf(reply, chosen.statement), name, docstring, chosen.index)];
}

/** A later definition would hide an earlier one of the same name from pytest, so it gets a number. */
function chooseAll(parse: ParsePython, reply: PythonModule, changes: ReplyChange[]): Chosen[] {
  const numbering = (): ((node: Node, wanted: string) => Edit) => {
    const taken = new Set<string>();
    return (node, wanted) => {
      const name = firstFreeName(wanted, (each) => !taken.has(each));
      taken.add(name);
      if (name !== nameOf(node))
        changes.push({ note: `Renamed ${name === wanted ? "" : "another "}${nameOf(node)} to ${name}.` });
      return replacing(field(node, "name"), name);
    };
  };
  const atTop = numbering();
  const sources = partsOf(reply.root)
    .filter((node) => testsIn(node).some(doesSomething))
    .map((node) => sourceOf(reply, node));
  return [...new Set(sources)].flatMap((source) =>
    partsOf(parse(source).root).map((statement) => {
      const definition = definitionOf(statement);
      const isClass = definition.type === "class_definition";
      const inClass = numbering();
      const own = atTop(
        definition,
        isClass ? nameOf(definition).replace(/^(Test)?/, "Test") : nameOf(definition),
      );
      const methods = isClass ? testsIn(statement).map((test) => inClass(test, nameOf(test))) : [];
      return { name: own.text, source: applyEdits(source, [own, ...methods]) };
    }),
  );
}

async function codeOf(
  { trim }: ReplyReader,
  { text, isCut }: ReplyText,
  changes: ReplyChange[],
): Promise<string> {
  const kept: string[] = [];
  for (const block of blocksOf(text, isCut, changes)) {
    const valid = await trim(block);
    const lost = block.slice(valid.length).replace(/^\n+/, "");
    if (lost.trim()) changes.push({ note: "Dropped lines from the end until the rest parsed.", code: lost });
    kept.push(valid);
  }
  return `${kept.join("\n\n")}\n`;
}

/**
 * The tests in a reply, and all that was done to get them. Names that the module has are imported
 * from the module, whatever the reply said of them. Nothing is executed.
 */
export async function readReply(
  reader: ReplyReader,
  written: ReplyText,
  expectation: Expectation,
): Promise<{ candidates: Candidate[]; changes: ReplyChange[] }> {
  const { parse, subject } = reader;
  const why = written.stoppedBy ? `by the provider: ${written.stoppedBy}` : "at the limit on its tokens";
  const changes: ReplyChange[] = written.isCut ? [{ note: `The reply was cut short ${why}.` }] : [];
  const code = await codeOf(reader, written, changes);
  const whole = withImportsOnTop(parse(withTestFunction(parse(code), expectation.name, changes)));
  const runnable = withoutAsyncTests(parse(whole), changes);
  const { imports, text: corrected } = correctImports(parse(runnable), subject, changes);
  const reply = parse(corrected);

  const ofModule = namesOfModule(subject);
  const isRedefined = redefinesFocal(reply, subject);
  const rest = partsOf(reply.root).filter((node) => !isImport(node) && testsIn(node).length === 0);
  const copies = rest.filter((node) => isCopy(node, ofModule));
  const copied = copies.flatMap(namesBoundBy).filter((name) => ofModule.has(name));
  if (copied.length > 0 && !isRedefined)
    changes.push({
      note: `Used the module's ${[...new Set(copied)].join(", ")} in place of the reply's copy.`,
    });
  const helpers = rest.filter((node) => !copies.includes(node)).flatMap((node) => supportsIn(reply, node));
  const earlier = expectation.earlier.flatMap(({ support }) => support);
  const lastResort = (name: string): Support | undefined => {
    if (ofModule.has(name)) return importOf(subject, name);
    if (name === subject.moduleName.split(".")[0]) return supportFrom({ module: subject.moduleName });
    return name === "pytest" ? supportFrom({ module: name }) : undefined;
  };

  const { docstring } = expectation;
  const chosen = docstring
    ? chooseOne(parse, reply, expectation, docstring, changes)
    : chooseAll(parse, reply, changes);
  const candidates = chosen.map(({ name, source }): Candidate => {
    const needed = supportFor(parse, source, [[...imports, ...helpers], earlier], lastResort);
    const placed = avoidClashes(parse, source, needed, [...expectation.present, ...earlier], changes);
    const refusal = isRedefined
      ? `The reply defines its own ${subject.focal.shortName}, so the test was not written for the real one.`
      : overwritesFocal(parse(source).root, subject, needed)
        ? `The test puts something else in the place of ${subject.focal.shortName}.`
        : undefined;
    return { name, ...placed, refusal };
  });

  // A helper that clashed with another has a number after its name by now.
  const stemOf = (name: string): string => name.replace(/_\d+$/, "");
  const used = new Set(
    candidates.flatMap(({ support }) => support.flatMap(({ names }) => names.map(stemOf))),
  );
  const unused = helpers.filter(({ names }) => !names.some((name) => used.has(stemOf(name))));
  if (unused.length > 0 && candidates.length > 0)
    changes.push({
      note: "Left out code that no test uses.",
      code: unused.map(({ source }) => source).join("\n"),
    });
  return { candidates, changes: [...new Map(changes.map((each) => [each.note + each.code, each])).values()] };
}
