import type { Exchange, PromptSpan } from "../../llm/exchange";
import { fenced } from "../../llm/repair-loop";
import { selectContext, selectFocal, selectNearest } from "../context";
import { describeResult, type Path } from "../path";
import { linesOf } from "../syntax/source";
import { type Candidate, sourceWithSupport } from "../test-file/candidate";
import { testPrefix } from "../test-file/naming";
import { indent } from "../test-file/wrap";
import { type CodeUnderTest, importFrom, topNameOf } from "./subject";

// Each prompt stands alone, so that it can be pasted into any chat. All of a function's prompts begin
// alike, so that a server can reuse its work on that beginning.

export type Prompt = Pick<Exchange, "prompt" | "marks">;

/** The first lines of a test, which the LLM is to complete. */
export interface Stub {
  name: string;
  docstring: string[];
}

export function extend({ prompt, marks }: Prompt, ...paragraphs: string[]): Prompt {
  return { prompt: [prompt, ...paragraphs].join("\n\n"), marks };
}

const SELECTORS = { context: selectContext, nearest: selectNearest, function: selectFocal };
export type Extent = keyof typeof SELECTORS;

/** The code that the LLM gets to see: the five parts of context, the short pieces of those, or the function alone. */
export function codePrompt(
  { module, moduleName, focal, assumptions = [] }: CodeUnderTest,
  extent: Extent,
): Prompt {
  const pieces = SELECTORS[extent](module, focal);
  let prompt = `This is from the Python module \`${moduleName}\`:\n\n\`\`\`python\n`;
  const marks: PromptSpan[] = [];
  for (const { part, line, endLine } of pieces) {
    const before = marks.at(-1);
    // Statements can share a line.
    if (before && before.line <= line && endLine <= before.endLine) continue;
    if (before) prompt += part === "imports and globals" || before.endLine === line - 1 ? "\n" : "\n\n";
    const start = prompt.length;
    prompt += linesOf(module, line, endLine);
    marks.push({ part, start, end: prompt.length, line, endLine });
  }
  const rules = assumptions.map(
    (text) => `The arguments of every call of ${focal.shortName} must make this true: ${text}`,
  );
  return extend({ prompt: `${prompt}\n\`\`\``, marks }, ...rules);
}

export function pathStub({ focal }: CodeUnderTest, path: Path): Stub {
  const conditions = path.conditions.map(({ text }, index) => `${index === 0 ? "where" : "and"}: ${text}`);
  const result =
    path.result?.kind === "raise" ? `raises: ${path.result.text}` : `returns: ${describeResult(path.result)}`;
  return { name: `${testPrefix(focal)}_path_${path.id}`, docstring: [...conditions, result] };
}

function testFile(subject: CodeUnderTest, earlier: Candidate[], { name, docstring }: Stub): string {
  const support = earlier.flatMap((test) => test.support);
  const sources = (areImports: boolean): string[] =>
    support.filter(({ isImport }) => isImport === areImports).map(({ source }) => source);
  const imports = new Set([
    "import pytest",
    importFrom(subject.moduleName, topNameOf(subject)),
    ...sources(true),
  ]);
  const stub = [
    `def ${name}():`,
    ...indent(['"""', `Testcase for ${subject.focal.signature}`, ...docstring, '"""']),
  ];
  const blocks = [
    [...imports].join("\n"),
    ...new Set(sources(false)),
    ...earlier.map(({ source }) => source),
  ];
  return `This is its pytest file so far:\n\n${fenced("python", [...blocks, stub.join("\n")].join("\n\n\n"))}`;
}

export function calleeOf(subject: CodeUnderTest): string {
  const { nested, shortName } = subject.focal;
  return nested ? `${shortName}, through ${topNameOf(subject)},` : shortName;
}

/** Asks for one test: the code, the tests written so far, and a stub to complete. */
export function stubPrompt(subject: CodeUnderTest, code: Prompt, stub: Stub, earlier: Candidate[]): Prompt {
  return extend(
    code,
    testFile(subject, earlier, stub),
    `Complete the last test, ${stub.name}. It must call ${calleeOf(subject)} with an input that meets every condition in its docstring, and assert on what happens. Reply with that one test in one Python code block, and leave out its docstring.`,
  );
}

/** Asks for a whole suite, with no word of paths. `intent` is the LLM's own account of the function. */
export function suitePrompt(subject: CodeUnderTest, code: Prompt, intent?: string): Prompt {
  const { focal } = subject;
  return extend(
    code,
    ...(intent ? [`This is what ${focal.shortName} is meant to do:`, intent] : []),
    testFile(subject, [], { name: testPrefix(focal), docstring: [] }),
    `Complete the test, and add any others that ${focal.shortName} needs. Each must call ${calleeOf(subject)} and assert on what happens. Reply with the tests and their imports, in one Python code block.`,
  );
}

export function intentPrompt({ focal }: CodeUnderTest, code: Prompt): Prompt {
  return extend(code, `Describe what ${focal.shortName} is meant to do, in a few sentences. Write no code.`);
}

export function describePathsPrompt({ focal }: CodeUnderTest, code: Prompt): Prompt {
  return extend(
    code,
    `List the execution paths through ${focal.shortName} that tests must take to cover every branch. Reply with a numbered list, one line for each path, that says which conditions hold on it and what it returns or raises. Write no code.`,
  );
}

/** The same request again, with the last answer to it and what went wrong. */
export function repairPrompt(request: Prompt, last: Candidate | undefined, feedback: string): Prompt {
  const code = last && sourceWithSupport(last);
  return extend(
    request,
    ...(code ? ["An earlier answer was this:", fenced("python", code)] : []),
    feedback,
    "Reply with a corrected test in one Python code block, and leave out its docstring.",
  );
}
