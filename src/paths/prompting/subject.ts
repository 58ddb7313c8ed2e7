import type { Project } from "../../project/project";
import type { Analysis } from "../analysis";
import type { PythonFunction } from "../syntax/functions";
import type { PythonModule } from "../syntax/parser";

/** The code under test, as the LLM is to see it and import it. */
export interface CodeUnderTest {
  module: PythonModule;
  moduleName: string;
  focal: PythonFunction;
  /** What the user has said is true of valid arguments. Those of the docstring are in the code. */
  assumptions?: string[];
}

/** The name that a test imports: the function's, or that of the class or function around it. */
export function topNameOf({ focal }: CodeUnderTest): string {
  return focal.name.split(/[.#]/)[0] ?? "";
}

/** A file such as `my-fees.py` cannot be named in an import statement. */
export function importFrom(moduleName: string, name: string): string {
  return /^(\p{ID_Start}|_)[\p{ID_Continue}.]*$/u.test(moduleName)
    ? `from ${moduleName} import ${name}`
    : `import importlib\n${name} = importlib.import_module(${JSON.stringify(moduleName)}).${name}`;
}

export function subjectOf({ analysis, project }: { analysis: Analysis; project: Project }): CodeUnderTest {
  const { module, focal, contract } = analysis;
  const assumptions = contract.assume.flatMap(({ text, line }) => (line === null ? text : []));
  return { module, focal, moduleName: project.module, assumptions };
}
