import "./editor.css";
import type { ReactNode } from "react";
import { create } from "zustand";
import { afterFirstGraph } from "../../paths/state/first-graph";
import { useFocus } from "../../paths/state/focus";
import { textOf, useWorkspace } from "../../workspace/workspace";
import { showError } from "../messages";
import type { CodeEditorProps, MonacoEditor } from "./MonacoEditor";
import { useTypeSize } from "./type-size";

const PREVIEW_LINES = 80;

const useLoaded = create<{ Editor?: typeof MonacoEditor }>(() => ({}));

/** Monaco is larger than all the rest of the page, so it comes second. */
export async function loadEditor(): Promise<void> {
  await afterFirstGraph();
  try {
    useLoaded.setState({ Editor: (await import("./MonacoEditor")).MonacoEditor });
  } catch {
    showError("The editor could not be loaded. Check the connection, and reload the page.");
  }
}

/** The text where Monaco will put it. */
function Preview({ path, placeholder }: CodeEditorProps): ReactNode {
  const text = useWorkspace(({ workspace }) => textOf(workspace, path));
  const isSource = useWorkspace(({ workspace }) => workspace.source === path);
  const focalLine = useFocus(({ analysis }) => analysis?.focal.firstLine ?? 1);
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
  const Editor = useLoaded((loaded) => loaded.Editor) ?? Preview;
  return <Editor {...props} />;
}
