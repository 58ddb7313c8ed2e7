// Joins an editor of the workspace's Python to what `paths/editing/` knows of it.

import { folderOf, joinPath } from "../../../base/file-paths";
import { completionsAt, missingImports, type Surroundings, symbolAt } from "../../../paths/editing/assist";
import { type File, parametersIn } from "../../../paths/editing/symbols";
import { lineOf } from "../../../paths/syntax/source";
import { localModules, updateImports } from "../../../paths/test-file/import-block";
import { describeProject } from "../../../project/project";
import type { App } from "../../kit/app";
import type { Assistant } from "../../kit/editor/assistance";
import { currentWorkspace, hasFile, testsPathOf, textOf, writeFile } from "../../workspace/workspace";
import { focusAtom, testsModuleAtom } from "../state/focus";
import { goTo } from "./go-to";

function surroundingsOf(app: App, path: string): Surroundings {
  const workspace = currentWorkspace(app);
  const { module: source, analysis } = app.get(focusAtom);
  const project = describeProject(workspace.files, workspace.source);
  const isTests = path === testsPathOf(workspace);
  const parsed = new Map([
    [workspace.source, source],
    [testsPathOf(workspace), app.get(testsModuleAtom)],
  ]);
  const fileAt = (each: string): File => {
    const module = parsed.get(each) ?? app.parse(textOf(workspace, each));
    parsed.set(each, module);
    return { path: each, module };
  };
  const findModule = (name: string, from: File): File | undefined => {
    const [, dots = "", rest = ""] = name.match(/^(\.*)(.*)/) ?? [];
    const roots = dots ? [[...dots].reduce(folderOf, from.path)] : project.importRoots;
    const stems = roots.map((root) => joinPath(root, rest.replaceAll(".", "/")).replace(/\/$/, ""));
    const found = stems
      .flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`])
      .find((each) => hasFile(workspace, each));
    return found === undefined ? undefined : fileAt(found);
  };
  const subject = fileAt(workspace.source);
  const parameters = analysis ? parametersIn(subject, analysis.focal.node) : [];
  return {
    file: fileAt(path),
    findModule,
    subject: isTests
      ? {
          file: subject,
          module: project.module,
          parameters: parameters.filter(({ name }) => name !== "self"),
        }
      : undefined,
  };
}

function withImports(app: App, text: string, add: string[]): string {
  const { files, source } = currentWorkspace(app);
  const isLocal = localModules(describeProject(files, source));
  return add.length > 0 ? updateImports(app.parse, text, { add, released: new Set(), isLocal }) : text;
}

/** Gives the test file the imports that its tests plainly need. */
export function addMissingImports(app: App): void {
  const path = testsPathOf(currentWorkspace(app));
  const around = surroundingsOf(app, path);
  writeFile(app, path, withImports(app, around.file.module.text, missingImports(around)));
}

export function assistantFor(app: App, path: string): Assistant {
  return {
    complete: (offset) => completionsAt(surroundingsOf(app, path), offset),
    describe: (offset) => symbolAt(surroundingsOf(app, path), offset),
    withImport: (text, statement) => withImports(app, text, [statement]),
    goToDefinition(offset) {
      const place = symbolAt(surroundingsOf(app, path), offset)?.place;
      if (place) goTo(app, place.path, lineOf(place.module, place.node));
    },
  };
}
