import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { tidySource } from "../../../project/tidy/tidy";
import { useApp } from "../app";
import { token } from "../theme";
import { type Assistant, assist, startAssistance } from "./assistance";
import { rangeOf, withOneGlyph } from "./decorations";
import { type Inset, useInsets } from "./insets";
import {
  type Decoration,
  EDITOR_OPTIONS,
  type Editor,
  type Language,
  modelFor,
  monaco,
  startMonaco,
} from "./monaco";
import { bringUpToDate, groupOf, pasteInsertedLines, scrollToLine, undoKeyOf } from "./text-edits";
import { typeSize } from "./type-size";

/** A squiggle under a part of a line. */
export interface Marker {
  line: number;
  column: number;
  endColumn: number;
  message: string;
  isWarning?: boolean;
}

export interface EditorProps {
  label: string;
  /** Each text that the editor has shown keeps its cursor and scroll position, by this. */
  id: string;
  text: string;
  language: Language;
  isLarge: boolean;
  placeholder?: string;
  hasGutter?: boolean;
  decorations?: Decoration[];
  insets?: Inset[];
  markers?: Marker[];
  /** Why the text cannot be changed, if it cannot. */
  lock?: string;
  /** Each new object brings its line into view. `passive` leaves alone an editor that is being typed in. */
  reveal?: { line: number; how?: "focus" | "select all" | "centre" | "passive" };
  onRevealed?: () => void;
  onChange?: (before: string, after: string, group: string | undefined) => void;
  /** Gives the text after the undo or redo, if there was one to make. */
  onUndo?: (text: string, direction: "undo" | "redo") => string | undefined;
  /** The user has moved the cursor: by pointing, or as a part of typing. */
  onCursor?: (line: number, isPointing: boolean) => void;
  /** Pasted Python has taken the place of the whole text, and has been tidied. */
  onReplace?: (replaced: string) => void;
  assistant?: Assistant;
}

/** The one Monaco of the page. It shows `text` and reports what the user does; it keeps no history. */
export function MonacoEditor(props: EditorProps): ReactNode {
  const { label, id, text, language, isLarge, placeholder, hasGutter = false, lock } = props;
  const { decorations, markers, reveal } = props;
  const app = useApp();
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const views = useRef(new Map<string, monaco.editor.ICodeEditorViewState | null>());
  /** What the model held before its latest change. */
  const known = useRef(text);
  const left = useRef<{ id: string; hadFocus: boolean }>(undefined);
  const isSyncing = useRef(false);
  const latest = useEffectEvent(() => props);
  const sync = useEffectEvent((next: string, isUndo: boolean) => {
    isSyncing.current = true;
    bringUpToDate(editor?.getModel() ?? null, next, isUndo);
    isSyncing.current = false;
  });

  useEffect(() => {
    if (!container.current) return;
    app.start(startMonaco);
    app.start(startAssistance);
    const options = {
      ...EDITOR_OPTIONS,
      ...typeSize(latest().isLarge),
      fontFamily: token("font-code"),
      model: null,
      ariaLabel: label,
      glyphMargin: hasGutter,
    };
    const created = monaco.editor.create(container.current, options);
    container.current.addEventListener("beforeinput", (event) => pasteInsertedLines(created, event));
    assist(created, () => latest().assistant);
    let previous = "";
    created.onDidChangeModelContent((event) => {
      const [before, after] = [known.current, created.getValue()];
      previous = before;
      known.current = after;
      if (!isSyncing.current) latest().onChange?.(before, after, groupOf(event));
    });
    created.onKeyDown((event) => {
      const direction = undoKeyOf(event);
      if (!direction || latest().lock !== undefined) return;
      event.preventDefault();
      event.stopPropagation();
      const next = latest().onUndo?.(known.current, direction);
      if (next !== undefined) sync(next, true);
    });
    created.onDidPaste(({ range }) => {
      const { onReplace, language } = latest();
      const isWholeFile = created.getModel()?.getValueInRange(range).trim() === known.current.trim();
      if (language !== "python" || !isWholeFile) return;
      const replaced = previous;
      bringUpToDate(created.getModel(), tidySource(known.current));
      created.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
      onReplace?.(replaced);
    });
    created.onDidChangeCursorPosition(({ position, reason, source }) => {
      const { Paste, Explicit } = monaco.editor.CursorChangeReason;
      if ((source === "mouse" || source === "keyboard") && reason !== Paste)
        latest().onCursor?.(position.lineNumber, reason === Explicit);
    });
    setEditor(created);
    return () => created.dispose();
  }, [label, hasGutter]);

  useLayoutEffect(() => {
    if (!editor) return;
    const model = modelFor(latest().text, language);
    // The same text under a new id is a file that was renamed, perhaps in the middle of typing.
    const renamed = model.getValue() === known.current && !views.current.has(id) ? left.current : undefined;
    known.current = model.getValue();
    editor.setModel(model);
    editor.restoreViewState(views.current.get(renamed?.id ?? id) ?? null);
    if (renamed?.hadFocus) editor.focus();
    return () => {
      left.current = { id, hadFocus: editor.hasTextFocus() };
      views.current.set(id, editor.saveViewState());
      model.dispose();
    };
  }, [editor, id, language]);

  // Before the browser can take another key, or that key would be typed into the old text.
  useLayoutEffect(() => {
    if (editor) sync(text, false);
  }, [editor, text]);

  useEffect(() => {
    const readOnly = lock !== undefined;
    const locking = { readOnly, domReadOnly: readOnly, readOnlyMessage: { value: lock ?? "" } };
    editor?.updateOptions({ ...typeSize(isLarge), ...locking, placeholder });
  }, [editor, isLarge, lock, placeholder]);

  useInsets(editor, props.insets);

  // biome-ignore lint/correctness/useExhaustiveDependencies: another id brings a new model, which has none yet
  useEffect(() => {
    const shown = editor?.createDecorationsCollection(decorations?.flatMap(withOneGlyph));
    return () => shown?.clear();
  }, [editor, id, decorations]);

  useEffect(() => {
    const model = editor?.getModel();
    const squiggles = markers?.map(({ line, column, endColumn, message, isWarning }) => ({
      ...rangeOf(line, column, line, endColumn),
      message,
      severity: isWarning ? monaco.MarkerSeverity.Warning : monaco.MarkerSeverity.Error,
    }));
    if (model && squiggles) monaco.editor.setModelMarkers(model, "pathwise", squiggles);
  }, [editor, markers]);

  useEffect(() => {
    if (!editor || !reveal) return;
    const { line, how } = reveal;
    if (how === "centre")
      editor.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
    else if (how !== "passive" || !editor.hasTextFocus()) scrollToLine(editor, line);
    if (how === "focus") {
      editor.setPosition({
        lineNumber: line,
        column: editor.getModel()?.getLineFirstNonWhitespaceColumn(line) || 1,
      });
    }
    if (how === "select all")
      editor.setSelection(editor.getModel()?.getFullModelRange() ?? rangeOf(1, 1, 1, 1));
    if (how === "focus" || how === "select all") editor.focus();
    latest().onRevealed?.();
  }, [editor, reveal]);

  return <div ref={container} className="code-editor" />;
}
