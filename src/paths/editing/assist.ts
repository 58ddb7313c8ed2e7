// What an editor offers at a place in a Python file.

import { STRING_OR_COMMENT } from "../../project/tidy/lines";
import { isBuiltin } from "../syntax/builtins";
import { writeImport } from "../syntax/import-statements";
import { isMention, namesIn, targetNames } from "../syntax/imports";
import { classAround } from "../syntax/scopes";
import { FIXTURES, LANGUAGE, PYTEST } from "./known-names";
import { createResolver, type FindModule, visibleAt } from "./resolve";
import { definedIn, type File, ownMembers, type PythonSymbol, parametersIn, topLevel } from "./symbols";

export interface Surroundings {
  file: File;
  findModule: FindModule;
  /** For a test file: the code under test, the name that it is imported by, and the focal function's parameters. */
  subject?: { file: File; module: string; parameters: PythonSymbol[] };
}

export interface Completion extends PythonSymbol {
  /** The statement that the file needs before it can use the name. */
  needsImport?: string;
}

/** As much of the text before the cursor as an expression or a call may take. */
const LOOK_BACK = 2000;
const NEW_NAME =
  /(\b(def|class|as|lambda|import)\s+|\bfor\s+(\p{IDC}+,\s*)*|^\s*(from\s+[\p{IDC}.]*|import\s.*))$/u;

/** The text with strings emptied and comments gone, or nothing if it ends inside one. */
function codeBefore({ module }: File, offset: number): string | undefined {
  const node = module.root.descendantForIndex(Math.max(0, offset - 1));
  if (node && /^(comment|string_content|string_start|escape_sequence)$/.test(node.type)) return undefined;
  const start = module.text.indexOf("\n", offset - LOOK_BACK) + 1;
  const text = module.text.slice(offset > LOOK_BACK && start <= offset ? start : 0, offset);
  const code = text.replace(STRING_OR_COMMENT, (token) => (token.startsWith("#") ? "" : '""'));
  return /["']/.test(code.slice(code.lastIndexOf("\n") + 1).replaceAll('""', "")) ? undefined : code;
}

/** The dotted expression that the code ends in, with its calls and subscripts. */
function lastExpression(code: string): string {
  let [at, depth] = [code.length, 0];
  for (; at > 0; at--) {
    const character = code.charAt(at - 1);
    if (/[)\]}]/.test(character)) depth++;
    else if (/[([{]/.test(character) && depth > 0) depth--;
    else if (depth === 0 && !/[\p{IDC}."]/u.test(character)) break;
  }
  return code.slice(at);
}

/** The code before the bracket of the call that is still open at its end. */
function openCall(code: string): string | undefined {
  for (let [at, depth] = [code.length - 1, 0]; at >= 0; at--) {
    if (/[)\]}]/.test(code.charAt(at))) depth++;
    else if (/[([{]/.test(code.charAt(at)) && depth-- === 0)
      return code.charAt(at) === "(" ? code.slice(0, at) : undefined;
  }
  return undefined;
}

/** What a test file can use once it has imported it. */
function importable({ subject }: Surroundings): Completion[] {
  if (!subject) return [];
  const own = topLevel(subject.file).filter(({ imported }) => !imported);
  return [
    ...own.map((symbol) => ({
      ...symbol,
      needsImport: writeImport({ module: subject.module, member: symbol.name }),
    })),
    { ...PYTEST, needsImport: PYTEST.signature },
  ];
}

function keywordArguments(called: PythonSymbol | undefined): Completion[] {
  if (!called?.place) return [];
  const { place } = called;
  const members = called.kind === "class" ? ownMembers(place, place.node) : [];
  const definition = members.find(({ name }) => name === "__init__")?.place?.node;
  // A class with no `__init__` is taken for a dataclass.
  const parameters =
    called.kind === "class" && !definition
      ? members.filter(({ kind }) => kind === "variable")
      : parametersIn(place, definition ?? place.node);
  return parameters
    .filter(({ name, signature }) => !/^(self|cls)$/.test(name) && !signature.startsWith("*"))
    .map((parameter) => ({ ...parameter, name: `${parameter.name}=` }));
}

function resolverFor(around: Surroundings): ReturnType<typeof createResolver> {
  return createResolver(around.findModule, importable(around));
}

function candidates(around: Surroundings, offset: number, code: string, typed: string): Completion[] {
  const { file, subject } = around;
  const { follow, symbolOf, membersOfExpression } = resolverFor(around);
  if (code.endsWith(".")) {
    const owner = lastExpression(code.slice(0, -1));
    if (!owner || /^\d/.test(owner)) return [];
    // Where the type is unknown, the attributes that the file already reads of it are a fair guess.
    const seen = file.module.root
      .descendantsOfType("attribute")
      .filter(
        (node) =>
          node.firstChild?.text === owner &&
          (offset < node.startIndex || node.endIndex < offset) &&
          !node.text.includes("\n"),
      );
    const guessed = seen.map(
      (node): Completion => ({ name: node.lastChild?.text ?? "", kind: "variable", signature: "" }),
    );
    const needsImport = owner === "pytest" && subject ? PYTEST.signature : undefined;
    return [...membersOfExpression(file, offset, owner), ...guessed].map((each) => ({
      ...each,
      needsImport,
    }));
  }
  const call = openCall(code);
  const startsArgument = call !== undefined && /[(,]\s*$/.test(code);
  if (startsArgument && /\bdef\s+\p{IDC}+$/u.test(call))
    return subject ? [...FIXTURES, ...subject.parameters] : [];
  if (NEW_NAME.test(code.slice(code.lastIndexOf("\n") + 1))) return [];
  return [
    ...visibleAt(file, offset).map((each) => ({ ...follow(each), name: each.name })),
    ...(startsArgument ? keywordArguments(symbolOf(file, offset, lastExpression(call))) : []),
    ...importable(around),
    // After one letter they would bury the file's own names.
    ...(typed.length > 1 ? LANGUAGE : []),
  ];
}

/** The likeliest first. Each matches the word before the offset, at its start or after an underscore. */
export function completionsAt(around: Surroundings, offset: number): Completion[] {
  const before = codeBefore(around.file, offset);
  if (before === undefined) return [];
  const typed = before.slice(-100).match(/\p{IDC}*$/u)?.[0] ?? "";
  const matching = candidates(around, offset, before.slice(0, before.length - typed.length), typed).filter(
    ({ name }) =>
      `_${name}`.toLowerCase().includes(`_${typed.toLowerCase()}`) &&
      (typed.startsWith("_") || !name.startsWith("__")),
  );
  const names = new Set<string>();
  return matching.filter(({ name }) => name && !names.has(name) && names.add(name));
}

/** What the name at an offset stands for. */
export function symbolAt(around: Surroundings, offset: number): PythonSymbol | undefined {
  const { file } = around;
  const node = file.module.root.descendantForIndex(offset, offset + 1);
  if (node?.type !== "identifier") return undefined;
  const { symbolOf } = resolverFor(around);
  const { parent } = node;
  if (parent?.type === "keyword_argument" && !isMention(node)) {
    const called = symbolOf(file, offset, parent.parent?.parent?.firstChild?.text ?? "");
    return keywordArguments(called).find(({ name }) => name === `${node.text}=`);
  }
  const owner = parent?.type === "function_definition" && classAround(parent);
  if (owner) return ownMembers(file, owner).find(({ place }) => place?.node.id === parent.id);
  const symbol = symbolOf(file, offset, parent && !isMention(node) ? parent.text : node.text);
  const isFixture = around.subject && symbol?.kind === "parameter";
  return (isFixture && FIXTURES.find(({ name }) => name === symbol.name)) || symbol;
}

/** The imports that a test file lacks: of pytest, and of what the code under test defines. */
export function missingImports(around: Surroundings): string[] {
  const { root, problem } = around.file.module;
  if (problem || root.descendantsOfType("wildcard_import").length > 0) return [];
  const wanted = importable(around).filter(({ name }) => !isBuiltin(name));
  const used = namesIn(root);
  const scopes = [root, ...root.descendantsOfType(["function_definition", "class_definition"])];
  const bound = new Set([
    ...scopes.flatMap((scope) => definedIn(around.file, scope).map(({ name }) => name)),
    ...root.descendantsOfType(["lambda_parameters", "case_pattern"]).flatMap(targetNames),
  ]);
  return wanted.flatMap(({ name, needsImport = "" }) =>
    used.has(name) && !bound.has(name) ? needsImport : [],
  );
}
