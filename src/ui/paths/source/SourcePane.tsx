import type { Atom } from "jotai/vanilla";
import { type ReactNode, useEffect } from "react";
import { functionAt } from "../../../paths/syntax/functions";
import { unitsOf } from "../../../paths/syntax/script";
import { isEdgesFile } from "../../../project/project";
import { type App, useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { Select } from "../../kit/controls/Select";
import { FillButton } from "../../kit/panes/FillButton";
import { restrictionsAtom } from "../../workspace/restrictions";
import { chooseFunction, currentWorkspace, select, workspaceAtom } from "../../workspace/workspace";
import { filesAtom, focusAtom, openFileAtom, sourcePathAtom } from "../state/focus";
import { revealInSource } from "../state/panes";
import { FileEditor } from "./FileEditor";
import { FileTabs, WHY_LOCKED } from "./FileTabs";
import type { Overlay } from "./overlays";
import { afterPaste } from "./paste-whole";

function followCursor(app: App, line: number, isPointing: boolean): void {
  const { module } = app.get(focusAtom);
  const under = module && functionAt(module.functions, line);
  if (under && (isPointing || !module.problem)) chooseFunction(app, under.name);
  if (isPointing) select(app, { kind: "line", line });
  else if (currentWorkspace(app).selection?.kind === "line") select(app, undefined);
}

function FunctionPicker(): ReactNode {
  const app = useApp();
  const functions = useValue(focusAtom, ({ module }) => module && unitsOf(module)) ?? [];
  const focal = useValue(focusAtom, ({ analysis }) => analysis?.focal.name);
  const chosen = useValue(workspaceAtom, (workspace) => workspace.function);
  const pick = (name: string): void => {
    chooseFunction(app, name);
    revealInSource(app, functions.find((each) => each.name === name)?.firstLine ?? 1);
  };
  return (
    <Select
      className="function-picker"
      aria-label="Function"
      options={functions.map(({ name }) => name)}
      value={focal ?? chosen ?? ""}
      disabled={functions.length === 0}
      onChange={pick}
    >
      {functions.length === 0 && <option value="">no function</option>}
    </Select>
  );
}

/** `overlay` is the slot for all that is drawn on the text. */
export function SourcePane({ overlay }: { overlay: Atom<Overlay> }): ReactNode {
  const app = useApp();
  const source = useValue(sourcePathAtom);
  const isBinary = useValue(filesAtom, (files) =>
    files.some(({ path, base64 }) => path === source && base64),
  );
  const file = useValue(openFileAtom);
  const isLocked = useValue(restrictionsAtom, ({ lockedSource }) => lockedSource);
  const { decorations, insets } = useValue(overlay);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each newly opened file starts at its function
  useEffect(() => revealInSource(app, app.get(focusAtom).analysis?.focal.firstLine ?? 1), [file]);

  return (
    <section className="pane source-pane" aria-label="Source code">
      <div className="pane-bar">
        <FileTabs />
        <span className="spacer" />
        {!isEdgesFile(source) && <FunctionPicker />}
        <FillButton />
      </div>
      {isBinary ? (
        <Empty title="This file is not UTF-8 text">
          It cannot be shown or edited here. Python gets it byte for byte.
        </Empty>
      ) : (
        <FileEditor
          label="Source"
          path={source}
          placeholder={
            isEdgesFile(source)
              ? "Type an edge on each line, as two node names."
              : "Paste a Python function here, or drop a file on the page."
          }
          decorations={decorations}
          insets={insets}
          lock={isLocked ? WHY_LOCKED : undefined}
          onCursor={(line, isPointing) => followCursor(app, line, isPointing)}
          onReplace={(replaced) => afterPaste(app, replaced)}
        />
      )}
    </section>
  );
}
