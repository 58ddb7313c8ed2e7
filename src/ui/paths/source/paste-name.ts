// Pasted code takes a name of its own, since its tests will import it by that.

import { EXAMPLE_FILES } from "../../../examples/catalogue";
import { importsWithin } from "../../../paths/syntax/import-statements";
import type { PythonModule } from "../../../paths/syntax/parser";
import { readTestFile } from "../../../paths/test-file/blocks";
import { isStandard } from "../../../project/standard-library";
import { withoutResultsOf } from "../../../workspace/results";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { renameSource, testsAreOrphaned } from "../../workspace/files";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, testsPathOf, textOf, updateWorkspace } from "../../workspace/workspace";
import { focusAtom } from "../state/focus";
import { isRenamingAtom } from "../state/panes";

/** A name for each top-level class and function, the likeliest first. Only those that a module may safely have. */
export function fittingNames({ functions, root }: PythonModule): string[] {
  const owners = functions.map(({ name }) => name.split(/[.#]/)[0] ?? "");
  const called = new Set(root.descendantsOfType("call").map((call) => call.firstChild?.text));
  const rank = (name: string): number =>
    2 * Number(/^_|^main$|(Error|Exception)$/.test(name)) + Number(called.has(name) && !/^[A-Z]/.test(name));
  const imported = new Set([
    "pytest",
    "conftest",
    "setup",
    "py",
    ...importsWithin(root).map(({ module }) => module.split(".")[0]),
  ]);
  return [...new Set(owners)]
    .sort((one, other) => rank(one) - rank(other))
    .map((name) =>
      name
        .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_")
        .toLowerCase()
        .replace(/^_+/, ""),
    )
    .map((stem) =>
      isStandard(stem) || imported.has(stem) || /^test_|_test$|^\d/.test(stem) ? `my_${stem}_code` : stem,
    )
    .map((stem) => `${stem}.py`);
}

function namesIn({ functions }: PythonModule): string[] {
  return functions.map(({ name }) => name);
}

/** Tests that were generated for the replaced code could only fail. A file with any test of the user's stays. */
function removeOldTests(app: App): void {
  const workspace = currentWorkspace(app);
  const path = testsPathOf(workspace);
  const tests = readTestFile(app.parse(textOf(workspace, path))).blocks.filter(({ isTest }) => isTest);
  if (tests.length === 0 || !testsAreOrphaned(app) || tests.some(({ tag }) => tag === undefined)) return;
  undoable(app, "Removed the generated tests of the code that you replaced.", () =>
    updateWorkspace(app, {
      files: workspace.files.filter((file) => file.path !== path),
      ...withoutResultsOf(workspace, workspace.source),
    }),
  );
}

/** A name that the user chose, or that another file may import, is left alone. */
export function nameAfterPaste(app: App, replaced: string): void {
  const { source, exercise, files } = currentWorkspace(app);
  const [now, before] = [app.get(focusAtom).module, app.parse(replaced)];
  const isOurs =
    /^untitled(_\d+)?\.py$/.test(source) ||
    EXAMPLE_FILES.includes(source) ||
    fittingNames(before)[0] === source;
  const stem = source.replace(/\.py$/, "");
  const isImported = files.some(
    ({ path, text }) => ![source, testsPathOf(currentWorkspace(app))].includes(path) && text.includes(stem),
  );
  if (
    !now ||
    exercise ||
    !isOurs ||
    isImported ||
    namesIn(now).some((name) => namesIn(before).includes(name))
  )
    return;
  removeOldTests(app);
  const [name] = fittingNames(now);
  if (!name || name === source || renameSource(app, name)) return;
  notify(app, `Your code is now in ${name}, and its tests will import it by that name.`, {
    label: "Rename the file",
    run: () => app.set(isRenamingAtom, true),
  });
}
