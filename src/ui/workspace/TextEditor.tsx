import { type ReactNode, useEffect, useRef } from "react";
import { useApp, useValue } from "../kit/app";
import { LazyEditor } from "../kit/editor/LazyEditor";
import type { EditorProps } from "../kit/editor/MonacoEditor";
import { restrictionsAtom } from "./restrictions";
import { typeOver } from "./undo";
import { type EditableText, editText, noteText, undoEdit } from "./undo-text";
import { openCountAtom } from "./workspace";

interface TextEditorProps extends Omit<EditorProps, "isLarge" | "onChange" | "onUndo"> {
  /** Without it, the text is only shown. */
  write?: EditableText["write"];
  /** What the Undo menu calls the text. Without it, the id. */
  name?: string;
}

/** An editor on a text of the workspace, with the workspace's history behind Ctrl+Z. */
export function TextEditor({ id, name = id, write, ...props }: TextEditorProps): ReactNode {
  const app = useApp();
  const { text } = props;
  const isLarge = useValue(restrictionsAtom, ({ presenting }) => presenting);
  const shownId = `${useValue(openCountAtom)} ${id}`;
  const shown = useRef({ shownId, text });
  useEffect(() => {
    if (write && shown.current.shownId === shownId && shown.current.text !== text)
      noteText(app, id, shown.current.text, text);
    shown.current = { shownId, text };
  });
  if (!write) return <LazyEditor lock="" {...props} id={shownId} isLarge={isLarge} />;
  return (
    <LazyEditor
      {...props}
      id={shownId}
      isLarge={isLarge}
      onChange={(before, after, group) =>
        typeOver(app, name, before, after, () => editText(app, { id, text: before, write }, after, group))
      }
      onUndo={(now, direction) => undoEdit(app, { id, text: now, write }, direction)}
    />
  );
}
