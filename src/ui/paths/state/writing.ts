import { baseName } from "../../../base/file-paths";
import type { TestsFile } from "../../../paths/run/context";
import { carryOver } from "../../../paths/test-file/carry-over";
import { describeProject } from "../../../project/project";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { showStatus } from "../../workspace/jobs";
import { undoable } from "../../workspace/undo";
import { currentWorkspace, hasFile, openAtom, textOf, writeFile } from "../../workspace/workspace";
import type { SourceJob } from "./running";

const PAUSE_MS = 800;

/**
 * Lends the test file to a job, which works on its own copy. The editor follows that copy until the user types.
 * What the job writes after that joins their text when they pause, and only once it is valid Python.
 *
 * With `undoLabel`, it is all one step that can be undone under those words.
 */
export async function withTestsFile<T>(
  app: App,
  { workspace, testsPath: path, signal }: SourceJob,
  work: (tests: TestsFile) => Promise<T>,
  undoLabel?: string,
): Promise<T> {
  const live = (): string => textOf(currentWorkspace(app), path);
  let base = textOf(workspace, path);
  let generated = base;
  // A file that later gets the same name is another one.
  let isGone = false;
  const unsubscribe = app.watch(openAtom, (state, before) => {
    isGone ||= state.openCount !== before.openCount || !hasFile(state.workspace, workspace.source);
  });

  const write = (text: string): void => {
    generated = text;
    if (isGone || undoLabel || live() !== base) return;
    base = text;
    writeFile(app, path, text);
  };

  const deliver = async (stopWaiting: () => void): Promise<void> => {
    let [seen, refused]: [string, string | undefined] = [base, undefined];
    while (!isGone) {
      const edited = live();
      if (edited === seen && edited !== refused) {
        if (edited === base || !app.parse(edited).problem) {
          const project = describeProject(currentWorkspace(app).files, workspace.source);
          const join = (): void =>
            writeFile(app, path, carryOver(app.parse, project, { base, generated, edited }));
          return undoLabel ? undoable(app, undoLabel, join) : join();
        }
        if (refused === undefined)
          notify(app, `The new tests will be added as soon as ${baseName(path)} is valid Python again.`);
        refused = edited;
        stopWaiting();
      }
      seen = edited;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  };

  try {
    return await work({ path, read: () => generated, write });
  } finally {
    if (generated === base) unsubscribe();
    else {
      if (live() !== base) showStatus(app, "Waiting for a pause in your typing");
      await new Promise<void>((resolve, reject) => {
        deliver(resolve).then(resolve, reject).finally(unsubscribe);
        if (signal.aborted) resolve();
        signal.addEventListener("abort", () => resolve());
      });
    }
  }
}
