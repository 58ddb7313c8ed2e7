import "./editor.css";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { tidySource } from "../../paths/syntax/tidy";
import { useMessages } from "../state/messages";
import { usePanes } from "../state/panes";
import { currentWorkspace, textOf, useWorkspace, writeFile } from "../state/workspace";
import { type Decoration, EDITOR_OPTIONS, type Editor, monaco } from "./monaco";

interface CodeEditorProps {
  label: string;
  path: string;
  placeholder: string;
  decorations: Decoration[];
  hasGutter?: boolean;
  /** The user has moved the cursor: by pointing, or as a part of typing. */
  onCursor?: (line: number, isPointing: boolean) => void;
  /** A paste has taken the place of the whole text. */
  onReplace?: () => void;
}

/** Changes only the stretch that differs, so that the cursor and the scroll stay, and Undo works. */
function bringUpToDate(model: monaco.editor.ITextModel, text: string): void {
  const old = model.getValue();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  start = old.lastIndexOf("\n", start - 1) + 1;
  while (
    tail < shorter - start &&
    old.at(-1 - tail) === text.at(-1 - tail) &&
    !/[\uDC00-\uDFFF]/.test(old.at(-1 - tail) ?? "")
  )
    tail++;
  const range = monaco.Range.fromPositions(
    model.getPositionAt(start),
    model.getPositionAt(old.length - tail),
  );
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: text.slice(start, text.length - tail) }], () => null);
  model.pushStackElement();
}

/** Dictation and input methods can insert many lines at once, which must not be indented as if typed. */
function pasteInsertedLines(editor: Editor, event: InputEvent): void {
  if (event.inputType !== "insertText" || !event.data || event.data.length < 2 || !event.data.includes("\n"))
    return;
  event.preventDefault();
  editor.trigger("keyboard", "paste", { text: event.data });
}

/** A glyph would be drawn again on each row of a wrapped line, so it gets a range of its own. */
function withOneGlyph({ range, options }: Decoration): Decoration[] {
  const { glyphMarginClassName, glyphMarginHoverMessage, ...rest } = options;
  if (!glyphMarginClassName) return [{ range, options }];
  return [
    { range, options: rest },
    {
      range: monaco.Range.collapseToStart(range),
      options: { glyphMarginClassName, glyphMarginHoverMessage },
    },
  ];
}

/** What follows the line matters more than what precedes it, so it goes to the top, unless it is in view. */
function scrollToLine(editor: Editor, line: number): void {
  const top = editor.getTopForLineNumber(line) - editor.getScrollTop();
  const bottom = editor.getBottomForLineNumber(line + 3) - editor.getScrollTop();
  if (top < 0 || bottom > editor.getLayoutInfo().height)
    editor.setScrollTop(editor.getTopForLineNumber(line - 1));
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
    model.setEOL(monaco.editor.EndOfLineSequence.LF);
    bringUpToDate(model, text());
    editor.setModel(model);
    editor.restoreViewState(file.view);

    let isSyncing = false;
    const typing = model.onDidChangeContent(() => {
      if (isSyncing) return;
      useMessages.setState({ error: undefined });
      writeFile(path, model.getValue());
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

export function CodeEditor({
  label,
  path,
  placeholder,
  decorations,
  hasGutter = false,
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
      placeholder,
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
  }, [label, placeholder, hasGutter, onReplace]);

  useFileModel(editor, path);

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
