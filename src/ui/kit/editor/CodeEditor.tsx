import { type ReactNode, useMemo } from "react";
import { afterFirstGraph } from "../../paths/state/first-graph";
import { panesAtom } from "../../paths/state/panes";
import { TextEditor } from "../../workspace/TextEditor";
import { textOf, workspaceAtom, writeFile } from "../../workspace/workspace";
import { type App, useApp, useValue } from "../app";
import { messagesAtom } from "../messages";
import { loadMonaco } from "./LazyEditor";
import type { EditorProps } from "./MonacoEditor";

export async function loadEditor(app: App): Promise<void> {
  await afterFirstGraph(app);
  await loadMonaco(app);
}

interface FileEditorProps
  extends Pick<EditorProps, "label" | "placeholder" | "decorations" | "hasGutter" | "insets" | "lock"> {
  path: string;
  onCursor?: (app: App, line: number, isPointing: boolean) => void;
  onReplace?: (app: App) => void;
}

export function CodeEditor({ path, onCursor, onReplace, ...props }: FileEditorProps): ReactNode {
  const app = useApp();
  const request = useValue(panesAtom, ({ reveal }) => (reveal?.file === path ? reveal : undefined));
  const write = (text: string): void => {
    app.update(messagesAtom, { error: undefined });
    writeFile(app, path, text);
  };
  return (
    <TextEditor
      {...props}
      id={path}
      text={useValue(workspaceAtom, (workspace) => textOf(workspace, path))}
      write={write}
      language={path.endsWith(".py") ? "python" : "plaintext"}
      reveal={useMemo(
        () => request && { line: request.line, how: request.focus ? "focus" : undefined },
        [request],
      )}
      onRevealed={() => app.update(panesAtom, { reveal: undefined })}
      onCursor={(line, isPointing) => onCursor?.(app, line, isPointing)}
      onReplace={() => onReplace?.(app)}
    />
  );
}
