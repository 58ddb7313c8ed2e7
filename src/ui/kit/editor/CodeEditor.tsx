import "./editor.css";
import { atom } from "jotai/vanilla";
import type { ReactNode } from "react";
import { afterFirstGraph } from "../../paths/state/first-graph";
import { focusAtom } from "../../paths/state/focus";
import { textOf, workspaceAtom } from "../../workspace/workspace";
import { type App, useValue } from "../app";
import { showError } from "../messages";
import type { CodeEditorProps, MonacoEditor } from "./MonacoEditor";
import { useTypeSize } from "./type-size";

const PREVIEW_LINES = 80;

const loadedAtom = atom<{ Editor?: typeof MonacoEditor }>({});

/** Monaco is larger than all the rest of the page, so it comes second. */
export async function loadEditor(app: App): Promise<void> {
  await afterFirstGraph(app);
  try {
    app.update(loadedAtom, { Editor: (await import("./MonacoEditor")).MonacoEditor });
  } catch {
    showError(app, "The editor could not be loaded. Check the connection, and reload the page.");
  }
}

/** The text where Monaco will put it. */
function Preview({ path, placeholder }: CodeEditorProps): ReactNode {
  const text = useValue(workspaceAtom, (workspace) => textOf(workspace, path));
  const isSource = useValue(workspaceAtom, (workspace) => workspace.source === path);
  const focalLine = useValue(focusAtom, ({ analysis }) => analysis?.focal.firstLine ?? 1);
  const { fontSize, lineHeight } = useTypeSize();
  const first = isSource && focalLine > 12 ? focalLine - 1 : 1;
  const lines = text.split("\n", first - 1 + PREVIEW_LINES).slice(first - 1);
  return (
    <div className="code-editor code-preview" style={{ fontSize, lineHeight: `${lineHeight}px` }} aria-busy>
      {lines.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
        <div key={index} data-line={first + index}>
          {text ? line : <span>{placeholder}</span>}
        </div>
      ))}
    </div>
  );
}

export function CodeEditor(props: CodeEditorProps): ReactNode {
  const Editor = useValue(loadedAtom, (loaded) => loaded.Editor) ?? Preview;
  return <Editor {...props} />;
}
