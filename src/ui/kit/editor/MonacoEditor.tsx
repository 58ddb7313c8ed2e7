import { type ReactNode, useEffect, useRef, useState } from "react";
import { tidySource } from "../../../project/tidy/tidy";
import { withOneGlyph } from "../../paths/source/decorations";
import { panesAtom } from "../../paths/state/panes";
import { typeOver } from "../../workspace/undo";
import { currentWorkspace, openAtom, openCountAtom, textOf, writeFile } from "../../workspace/workspace";
import { type App, useApp, useValue } from "../app";
import { messagesAtom } from "../messages";
import { type Inset, useInsets } from "./insets";
import { useLock } from "./lock";
import { type Decoration, EDITOR_OPTIONS, type Editor, monaco, startMonaco } from "./monaco";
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
  onCursor?: (app: App, line: number, isPointing: boolean) => void;
  /** A paste has taken the place of the whole text. */
  onReplace?: (app: App) => void;
}

/** Each file keeps its own undo history and scroll position for as long as its workspace is open. */
function useFileModel(editor: Editor | undefined, path: string): void {
  const app = useApp();
  const openCount = useValue(openCountAtom);
  const files = useRef(
    new Map<string, { model: monaco.editor.ITextModel; view: monaco.editor.ICodeEditorViewState | null }>(),
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new workspace must drop the old one's models
  useEffect(
    () => () => {
      for (const { model } of files.current.values()) model.dispose();
      files.current.clear();
    },
    [openCount],
  );

  useEffect(() => {
    if (!editor) return;
    const text = (): string => textOf(currentWorkspace(app), path);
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
      app.update(messagesAtom, { error: undefined });
      const typed = model.getValue();
      typeOver(app, path, text(), typed, () => writeFile(app, path, typed));
    });
    const unsubscribe = app.watch(openAtom, (state, before) => {
      if (state.openCount !== openCount || state.workspace.files === before.workspace.files) return;
      isSyncing = true;
      bringUpToDate(model, text());
      isSyncing = false;
    });
    return () => {
      file.view = editor.saveViewState();
      typing.dispose();
      unsubscribe();
    };
  }, [editor, path, openCount]);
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
  const app = useApp();
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const request = useValue(panesAtom, ({ reveal }) => reveal);

  useEffect(() => {
    if (!container.current) return;
    app.start(startMonaco);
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
        onReplace?.(app);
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
        onCursor?.(app, position.lineNumber, reason === monaco.editor.CursorChangeReason.Explicit);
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
    app.update(panesAtom, { reveal: undefined });
  }, [editor, request, path]);

  return <div ref={container} className="code-editor" />;
}
