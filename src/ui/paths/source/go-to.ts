import type { App } from "../../kit/app";
import { openFile } from "../../workspace/files";
import { currentWorkspace, hasFile, testsPathOf } from "../../workspace/workspace";
import { reveal, tabAtom } from "../state/panes";

/** Opens a file in whichever editor holds it, and puts the cursor on the line. */
export function goTo(app: App, file: string, line: number): void {
  const workspace = currentWorkspace(app);
  if (file === testsPathOf(workspace)) app.set(tabAtom, "tests");
  else if (hasFile(workspace, file)) openFile(app, file);
  reveal(app, file, line, true);
}
