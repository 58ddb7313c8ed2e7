import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import type { EditorProps } from "../../kit/editor/MonacoEditor";
import { messagesAtom } from "../../kit/messages";
import { TextEditor } from "../../workspace/TextEditor";
import { textOf, workspaceAtom, writeFile } from "../../workspace/workspace";
import { revealAtom } from "../state/panes";
import { assistantFor } from "./assistant";

type FileEditorProps = { path: string } & Omit<EditorProps, "id" | "text" | "language" | "isLarge">;

/** An editor on one of the workspace's files. */
export function FileEditor({ path, ...props }: FileEditorProps): ReactNode {
  const app = useApp();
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
      hasGutter
      assistant={assistantFor(app, path)}
      reveal={useValue(revealAtom, (request) => (request?.file === path ? request : undefined))}
      onRevealed={() => app.set(revealAtom, undefined)}
    />
  );
}
