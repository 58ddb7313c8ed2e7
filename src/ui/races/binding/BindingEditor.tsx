import "../../kit/editor/editor.css";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useApp } from "../../kit/app";
import { useLock } from "../../kit/editor/lock";
import { type Decoration, EDITOR_OPTIONS, type Editor, monaco, startMonaco } from "../../kit/editor/monaco";
import { bringUpToDate, pasteInsertedLines } from "../../kit/editor/text-edits";
import { useTypeSize } from "../../kit/editor/type-size";
import { withOneGlyph } from "../../paths/source/decorations";

interface BindingEditorProps {
  label: string;
  /** Whoever asks for Rust registers it with Monaco. */
  language?: "python" | "rust";
  text: string;
  /** Without it, the text cannot be changed. */
  onChange?: (text: string) => void;
  /** What someone who tries to change it then is told. */
  lock?: string;
  placeholder?: string;
  decorations?: Decoration[];
  /** To keep in view. */
  line?: number;
}

/** Edits a text that is not among the workspace's files. Give it a new key for another text. */
export function BindingEditor({
  label,
  language = "python",
  text,
  onChange,
  lock = "",
  placeholder,
  decorations,
  line,
}: BindingEditorProps): ReactNode {
  const app = useApp();
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const isSyncing = useRef(false);
  const firstText = useEffectEvent(() => text);
  const onTyped = useEffectEvent((typed: string) => isSyncing.current || onChange?.(typed));
  const isLocked = !onChange;
  useTypeSize(editor);

  useEffect(() => {
    if (!container.current) return;
    const model = monaco.editor.createModel(firstText(), language);
    model.setEOL(monaco.editor.EndOfLineSequence.LF);
    model.onDidChangeContent(() => onTyped(model.getValue()));
    const options = { ...EDITOR_OPTIONS, model, ariaLabel: label, glyphMargin: true };
    app.start(startMonaco);
    const created = monaco.editor.create(container.current, options);
    container.current.addEventListener("beforeinput", (event) => pasteInsertedLines(created, event));
    setEditor(created);
    return () => {
      created.dispose();
      model.dispose();
    };
  }, [label, language]);

  useEffect(() => {
    const model = editor?.getModel();
    isSyncing.current = true;
    if (model) bringUpToDate(model, text);
    isSyncing.current = false;
  }, [editor, text]);

  useLock(editor, isLocked ? lock : undefined);
  useEffect(() => editor?.updateOptions({ placeholder }), [editor, placeholder]);

  useEffect(() => {
    const shown = editor?.createDecorationsCollection(decorations?.flatMap(withOneGlyph));
    return () => shown?.clear();
  }, [editor, decorations]);

  useEffect(() => {
    if (line) editor?.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
  }, [editor, line]);

  return <div ref={container} className="code-editor" />;
}
