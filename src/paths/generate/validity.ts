import type { RunContext } from "../run/context";
import type { Generated } from "../test-file/test-file";

/** The tests that CPython compiles. The writer has only tree-sitter, which lets some invalid code through. */
export async function onlyValid(
  { sandbox, signal, onNote }: RunContext,
  tests: Generated[],
): Promise<Generated[]> {
  const compiles = async (some: Generated[]): Promise<boolean> => {
    const text = some.flatMap(({ imports, write }) => [...imports, write("test")]).join("\n");
    return !(await sandbox.request("check", { text }, { signal })).problem;
  };
  if (tests.length === 0 || (await compiles(tests))) return tests;
  const valid: Generated[] = [];
  for (const test of tests) {
    if (await compiles([test])) valid.push(test);
    else onNote?.(`Left out ${test.names[0]}, which could not be written as valid Python.`);
  }
  return valid;
}
