import { type ReactNode, useEffect, useRef, useState } from "react";
import { tidySource } from "../../../project/tidy/tidy";
import { withOneGlyph } from "../../paths/source/decorations";
import { usePanes } from "../../paths/state/panes";
import { typeOver } from "../../workspace/undo";
import { currentWorkspace, textOf, useWorkspace, writeFile } from "../../workspace/workspace";
import { useMessages } from "../messages";
import { type Inset, useInsets } from "./insets";
import { useLock } from "./lock";
import { type Decoration, EDITOR_OPTIONS, type Editor, monaco } from "./monaco";
import { bringUpToDate, pasteInsertedLines, scrollToLine } from "./text-edits";
import { useTypeSize } from "./type-size";

export interface CodeEditorProps {
  label: string;
  path: string;
  placeholder: string;
  decorations: Decoration[];
  hasGutter?: boolean;
  insets?: Inset[];
  /** Why the text cannot be changed, if it cannot. */
  lock?: string;
  /** The user has moved the cursor: by pointing, or as a part of typing. */
  onCursor?: (line: number, isPointing: boolean) => void;
  /** A paste has taken the place of the whole text. */
  onReplace?: () => void;
}

/** Each file keeps its own undo history and scroll position for as long as its workspace is open. */
function useFileModel(editor: Editor | undefined, path: string): void {
  const opening = useWorkspace((state) => state.opening);
  const files = useRef(
    new Map<string, { model: monaco.editor.ITextModel; view: monaco.editor.ICodeEditorViewState | null }>(),
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new workspace must drop the old one's models
  useEffect(
    () => () => {
      for (const { model } of files.current.values()) model.dispose();
      files.current.clear();
    },
    [opening],
  );

  useEffect(() => {
    if (!editor) return;
    const text = (): string => textOf(currentWorkspace(), path);
    const file = files.current.get(path) ?? {
      model: monaco.editor.createModel(text(), path.endsWith(".py") ? "python" : "plaintext"),
      view: null,
    };
    const { model } = file;
    files.current.set(path, file);
    const { CRLF, LF } = monaco.editor.EndOfLineSequence;
    model.setEOL(!path.endsWith(".py") && text().includes("\r\n") ? CRLF : LF);
    bringUpToDate(model, text());
    editor.setModel(model);
    editor.restoreViewState(file.view);

    let isSyncing = false;
    const typing = model.onDidChangeContent(() => {
      if (isSyncing) return;
      useMessages.setState({ error: undefined });
      const typed = model.getValue();
      typeOver(path, text(), typed, () => writeFile(path, typed));
    });
    const unsubscribe = useWorkspace.subscribe((state, before) => {
      if (state.opening !== opening || state.workspace.files === before.workspace.files) return;
      isSyncing = true;
      bringUpToDate(model, text());
      isSyncing = false;
    });
    return () => {
      file.view = editor.saveViewState();
      typing.dispose();
      unsubscribe();
    };
  }, [editor, path, opening]);
}

export function MonacoEditor({
  label,
  path,
  placeholder,
  decorations,
  hasGutter = false,
  insets,
  lock,
  onCursor,
  onReplace,
}: CodeEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const request = usePanes(({ reveal }) => reveal);

  useEffect(() => {
    if (!container.current) return;
    const created = monaco.editor.create(container.current, {
      ...EDITOR_OPTIONS,
      model: null,
      ariaLabel: label,
      glyphMargin: hasGutter,
    });
    container.current.addEventListener("beforeinput", (event) => pasteInsertedLines(created, event));
    created.onDidPaste(({ range }) => {
      const model = created.getModel();
      const isWholeFile = model?.getValueInRange(range).trim() === model?.getValue().trim();
      if (model?.getLanguageId() === "python" && isWholeFile) {
        bringUpToDate(model, tidySource(model.getValue()));
        created.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
        onReplace?.();
      }
    });
    setEditor(created);
    return () => created.dispose();
  }, [label, hasGutter, onReplace]);

  useFileModel(editor, path);
  useTypeSize(editor);
  useInsets(editor, insets);

  useLock(editor, lock);
  useEffect(() => editor?.updateOptions({ placeholder }), [editor, placeholder]);

  useEffect(() => {
    const moves = editor?.onDidChangeCursorPosition(({ position, reason, source }) => {
      const isPaste = reason === monaco.editor.CursorChangeReason.Paste;
      if ((source === "mouse" || source === "keyboard") && !isPaste)
        onCursor?.(position.lineNumber, reason === monaco.editor.CursorChangeReason.Explicit);
    });
    return () => moves?.dispose();
  }, [editor, onCursor]);

  useEffect(() => {
    const shown = editor?.createDecorationsCollection(decorations.flatMap(withOneGlyph));
    return () => shown?.clear();
  }, [editor, decorations]);

  useEffect(() => {
    if (!editor || request?.file !== path) return;
    scrollToLine(editor, request.line);
    if (request.focus) {
      editor.setPosition({
        lineNumber: request.line,
        column: editor.getModel()?.getLineFirstNonWhitespaceColumn(request.line) || 1,
      });
      editor.focus();
    }
    usePanes.setState({ reveal: undefined });
  }, [editor, request, path]);

  return <div ref={container} className="code-editor" />;
}
