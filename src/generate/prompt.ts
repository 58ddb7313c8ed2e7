import { selectContext } from "../paths/context";
import { describeResult, type Path } from "../paths/path";
import type { PythonFunction } from "../paths/syntax/functions";
import { namesBoundBy } from "../paths/syntax/imports";
import type { PythonModule } from "../paths/syntax/parser";
import { linesOf, partsOf } from "../paths/syntax/source";
import { indent, testPrefix } from "./naming";

/** The code under test, as the LLM is to see it and import it. */
export interface Subject {
  module: PythonModule;
  moduleName: string;
  focal: PythonFunction;
}

/** The names that the file defines or imports, any of which a test may import from it. */
export function namesOfModule({ module }: Subject): Set<string> {
  return new Set(partsOf(module.root).flatMap(namesBoundBy));
}

export function stubName({ focal }: Subject, path: Path): string {
  return `${testPrefix(focal)}_path_${path.id}`;
}

function stub(subject: Subject, path: Path): string {
  const conditions = path.conditions.map(({ text }, index) => `${index === 0 ? "where" : "and"}: ${text}`);
  const result =
    path.result?.kind === "raise" ? `raises: ${path.result.text}` : `returns: ${describeResult(path.result)}`;
  return [
    `def ${stubName(subject, path)}():`,
    ...indent(['"""', `Testcase for ${subject.focal.signature}`, ...conditions, result, '"""']),
  ].join("\n");
}

/** SymPrompt's prompt for one path: the context, the tests written so far, and a stub to complete. */
export function pathPrompt(subject: Subject, path: Path, earlierTests: string[]): string {
  const { module, moduleName, focal } = subject;
  const pieces = selectContext(module, focal);
  const context = pieces.map(({ part, line, endLine }, index) => {
    const gap =
      index === 0
        ? ""
        : part === "imports and globals" || pieces[index - 1]?.endLine === line - 1
          ? "\n"
          : "\n\n";
    return gap + linesOf(module, line, endLine);
  });
  const header = `import pytest\nfrom ${moduleName} import ${focal.name.split(/[.#]/)[0]}`;
  return [
    `This is from the Python module \`${moduleName}\`:`,
    `\`\`\`python\n${context.join("")}\n\`\`\``,
    "This is its pytest file so far:",
    `\`\`\`python\n${[header, ...earlierTests, stub(subject, path)].join("\n\n\n")}\n\`\`\``,
    `Complete the last test, ${stubName(subject, path)}. It must call ${focal.shortName} with an input that meets every condition in its docstring, and assert on what happens. Reply with that one test and its imports, in one Python code block.`,
  ].join("\n\n");
}
