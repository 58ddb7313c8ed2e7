// The user's own tests outside the test file. Such a test's name begins with the path of its file.

import type { Project } from "../../project/project";

/** Nothing for a test of the test file, whose name is an identifier with any class or parameters. */
export function fileOfTest(name: string): string | undefined {
  const [path = ""] = name.split(/::|\[/, 1);
  return /[./]/.test(path) ? path : undefined;
}

/** The project with only as much of its suite as has these tests. */
export function withSuiteFor(project: Project, names: string[]): Project {
  if (!project.suite) return project;
  return { ...project, suite: [...new Set(names.flatMap((name) => fileOfTest(name) ?? []))] };
}

export function isOfTestFile({ name }: { name: string }): boolean {
  return fileOfTest(name) === undefined;
}
