import { isEdgesFile } from "../paths/bare/read";
import { importedFiles } from "../paths/syntax/imported-files";
import type { ParsePython } from "../paths/syntax/parser";
import { describeProject } from "../project/project";
import type { Exercise, Task } from "../workspace/exercise-schema";
import { currentTask, type ExerciseWorkspace, settle, starterFor, withTask } from "./exercise";
import { isTestFile } from "./given-files";
import { sourceOf } from "./subject";

// An author's task is about the file on show.

/** A task cannot be about tests, data, or a file with no function. */
export function canBeSource(parse: ParsePython, { files, source }: Pick<Task, "files" | "source">): boolean {
  const text = sourceOf({ files, source });
  if (!source.endsWith(".py")) return isEdgesFile(source);
  const isForTests = isTestFile({ path: source, text }) || /(^|\/)conftest\.py$/.test(source);
  return !isForTests && parse(text).functions.length > 0;
}

/** An author who has set goals may read or mend a module that the code imports, and not mean to move them there. */
export function isHelperOf(parse: ParsePython, { files, source, goals }: Task, path: string): boolean {
  if (goals.length === 0 || isEdgesFile(source)) return false;
  const texts = new Map(files.map((file) => [file.path, file.text]));
  const { importRoots } = describeProject(files, source);
  return importedFiles(parse, [source], importRoots, (each) => texts.get(each)).has(path);
}

/** The exercise, with its open task about the workspace's source and about `focal` in it. */
export function withSourceOnShow(workspace: ExerciseWorkspace, focal: string | undefined): Exercise {
  const exercise = settle(workspace);
  const task = currentTask(exercise);
  const { source } = workspace;
  const isUntouched = task.starter === starterFor(task.files, task.source, task.function);
  const moved = {
    ...task,
    source,
    function: focal,
    starter: isUntouched ? starterFor(task.files, source, focal) : task.starter,
  };
  // Settling again parts the new source's tests from the files, and puts the old source's among them.
  return settle({ ...workspace, exercise: withTask(exercise, moved) });
}
