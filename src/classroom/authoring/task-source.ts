import { baseName } from "../../base/file-paths";
import { importedFiles } from "../../paths/syntax/imported-files";
import type { ParsePython } from "../../paths/syntax/parser";
import { describeProject, isEdgesFile, type ProjectFile } from "../../project/project";
import type { Task } from "../schema";
import { sourceOf } from "../task";

// Which of an author's files a task can be about.

/** The name is not enough: `ab_test.py` may be the code to be tested, and `answers.py` hold only tests. */
export function isTestFile({ path, text }: ProjectFile): boolean {
  const hasTests =
    /^[ \t]*(async +)?def +test|^assert\b/m.test(text) &&
    /\bassert|\b(pytest|unittest)\b|def +test\w*\(\)/.test(text);
  const hasOtherCode =
    /^(async +)?def +(?!test)|^class +(?!Test|.*TestCase)/m.test(text) || !/\bdef +test/.test(text);
  return (
    path.endsWith(".py") &&
    hasTests &&
    (/^(tests?(_.*)?|.*_tests?)\.py$/i.test(baseName(path)) || !hasOtherCode)
  );
}

/** A task cannot be about tests, data, or a file with no function. */
export function canBeSource(parse: ParsePython, { files, source }: Pick<Task, "files" | "source">): boolean {
  const text = sourceOf({ files, source });
  if (!source.endsWith(".py")) return isEdgesFile(source);
  const isForTests = isTestFile({ path: source, text }) || /(^|\/)conftest\.py$/.test(source);
  return !isForTests && parse(text).functions.length > 0;
}

/** Whether the task's code imports the file. An author who has set goals may open it without meaning to move them there. */
export function isHelperOf(parse: ParsePython, { files, source, goals }: Task, path: string): boolean {
  if (goals.length === 0 || isEdgesFile(source)) return false;
  const texts = new Map(files.map((file) => [file.path, file.text]));
  const { importRoots } = describeProject(files, source);
  return importedFiles(parse, [source], importRoots, (each) => texts.get(each)).has(path);
}
