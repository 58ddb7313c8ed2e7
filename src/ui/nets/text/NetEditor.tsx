import { type ReactNode, useEffect, useRef, useState } from "react";
import { elementKey } from "../../../nets/net";
import { elementAt, locate } from "../../../nets/text/parse";
import { netTitle } from "../../../workspace/nets-schema";
import { type App, useApp, useValue } from "../../kit/app";
import { useLock } from "../../kit/editor/lock";
import { EDITOR_OPTIONS, type Editor, monaco, startMonaco } from "../../kit/editor/monaco";
import { bringUpToDate, pasteInsertedLines, scrollToLine } from "../../kit/editor/text-edits";
import { useTypeSize } from "../../kit/editor/type-size";
import { typeOver } from "../../workspace/undo";
import { isNode } from "../editing/elements";
import { currentDocument } from "../state/documents";
import { editorAtom, selectElements } from "../state/editor";
import { travel, writeText } from "../state/edits";
import { netAtom } from "../state/open-net";
import { LOCKED, useNetRules } from "../state/rules";
import { NET_LANGUAGE } from "./language";

const PLACEHOLDER =
  "# For example:\nplace ready = 1\nplace done\n\ntransition work\n  input ready\n  output done";

/** The editor's own undo knows nothing of the canvas, so the keys go to the history that both share. */
function shareHistory(app: App, editor: Editor): monaco.IDisposable {
  const { KeyCode } = monaco;
  return editor.onKeyDown((event) => {
    const isZ = event.keyCode === KeyCode.KeyZ;
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !(isZ || event.keyCode === KeyCode.KeyY)) return;
    event.preventDefault();
    event.stopPropagation();
    travel(app, isZ && !event.shiftKey ? "undo" : "redo");
  });
}

function keepInStep(app: App, editor: Editor, model: monaco.editor.ITextModel): () => void {
  let isSyncing = false;
  const listeners = [
    shareHistory(app, editor),
    model.onDidChangeContent(() => {
      if (isSyncing) return;
      const [before, typed] = [currentDocument(app), model.getValue()];
      typeOver(app, netTitle(before), before.text, typed, () => writeText(app, typed, "typing"));
    }),
    editor.onDidChangeCursorPosition(({ position, reason }) => {
      const { parsed, isBehind } = app.get(netAtom);
      if (isSyncing || isBehind || reason !== monaco.editor.CursorChangeReason.Explicit) return;
      const element = elementAt(parsed, position.lineNumber);
      selectElements(app, isNode(element) || element?.kind === "arc" ? [element] : []);
    }),
  ];
  const unsubscribe = app.watch(netAtom, ({ id, text }, before) => {
    isSyncing = true;
    if (id === before.id) bringUpToDate(model, text);
    else model.setValue(text);
    model.setEOL(monaco.editor.EndOfLineSequence.LF);
    if (id !== before.id) editor.setScrollTop(0);
    isSyncing = false;
  });
  return () => {
    unsubscribe();
    for (const listener of listeners) listener.dispose();
  };
}

export function NetEditor(): ReactNode {
  const app = useApp();
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const { parsed, problems, warnings, isBehind } = useValue(netAtom);
  const selection = useValue(editorAtom, (state) => state.selection);
  const { isLocked } = useNetRules();
  useTypeSize(editor);

  useEffect(() => {
    if (!container.current) return;
    const model = monaco.editor.createModel(app.get(netAtom).text, NET_LANGUAGE);
    model.setEOL(monaco.editor.EndOfLineSequence.LF);
    model.updateOptions({ tabSize: 2, indentSize: 2, insertSpaces: true });
    app.start(startMonaco);
    const created = monaco.editor.create(container.current, {
      ...EDITOR_OPTIONS,
      model,
      ariaLabel: "Net text",
      placeholder: PLACEHOLDER,
    });
    container.current.addEventListener("beforeinput", (event) => pasteInsertedLines(created, event));
    const stop = keepInStep(app, created, model);
    setEditor(created);
    return () => {
      stop();
      created.dispose();
      model.dispose();
    };
  }, []);

  useLock(editor, isLocked ? LOCKED : undefined);

  useEffect(() => {
    const model = editor?.getModel();
    const found = isBehind ? parsed.problems : problems.map((problem) => locate(parsed, problem));
    const doubted = isBehind ? [] : warnings.map((warning) => locate(parsed, warning));
    const markers = [...found, ...doubted].map(({ line, column, endColumn, message }, index) => ({
      severity: index < found.length ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
      message,
      startLineNumber: line,
      endLineNumber: line,
      startColumn: column,
      endColumn,
    }));
    if (model) monaco.editor.setModelMarkers(model, NET_LANGUAGE, markers);
  }, [editor, parsed, problems, warnings, isBehind]);

  useEffect(() => {
    const spans = selection.flatMap((element) => parsed.locations.get(elementKey(element)) ?? []);
    const shown = editor?.createDecorationsCollection(
      spans.map(({ line, endLine }) => ({
        range: new monaco.Range(line, 1, endLine, 1),
        options: { isWholeLine: true, className: "line-lit", linesDecorationsClassName: "bar-lit" },
      })),
    );
    if (editor && spans[0] && !editor.hasTextFocus()) scrollToLine(editor, spans[0].line);
    return () => shown?.clear();
  }, [editor, parsed, selection]);

  return <div ref={container} className="code-editor net-text" />;
}
