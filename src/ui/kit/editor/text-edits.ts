import { changedStretch } from "../../../base/text/stretch";
import { type Editor, monaco } from "./monaco";
import { movedOffset, stretchesBetween } from "./stretches";

/**
 * Changes only the stretches that differ, so that the cursor and the scroll stay. After an undo, the cursor goes to
 * what has changed.
 */
export function bringUpToDate(model: monaco.editor.ITextModel | null, text: string, isUndo = false): void {
  const old = model?.getValue();
  if (!model || old === undefined || old === text) return;
  const editor = monaco.editor.getEditors().find((each) => each.getModel() === model && each.hasTextFocus());
  const stretches = stretchesBetween(old, text, model.getEOL());
  const { start, inserted } = changedStretch(old, text);
  const moved = (position: monaco.IPosition): number =>
    isUndo || !old ? start + inserted.length : movedOffset(stretches, model.getOffsetAt(position));
  // Monaco would carry the cursor to the end of text that is put in at it, away from the line being typed.
  const cursors = (editor?.getSelections() ?? []).map((each) => [
    moved(each.getSelectionStart()),
    moved(each.getPosition()),
  ]);
  model.applyEdits(
    stretches.map(({ start, end, inserted }) => ({
      range: monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end)),
      text: inserted,
    })),
  );
  if (!editor) return;
  editor.setSelections(
    cursors.map(([from = 0, to = 0]) =>
      monaco.Selection.fromPositions(model.getPositionAt(from), model.getPositionAt(to)),
    ),
  );
  if (old) editor.revealPositionInCenterIfOutsideViewport(model.getPositionAt(cursors[0]?.[1] ?? 0));
}

/** Typing and deleting within one line are undone together. A paste or a new line is a step of its own. */
export function groupOf({ changes: [change] }: monaco.editor.IModelContentChangedEvent): string | undefined {
  const isTyping = change && change.text.length <= 2 && !change.text.includes("\n");
  return isTyping && change.range.startLineNumber === change.range.endLineNumber
    ? `${change.text ? "typing" : "deleting"} in line ${change.range.startLineNumber}`
    : undefined;
}

export function undoKeyOf(event: monaco.IKeyboardEvent): "undo" | "redo" | undefined {
  const { KeyY, KeyZ } = monaco.KeyCode;
  if (!(event.ctrlKey || event.metaKey) || event.altKey || ![KeyY, KeyZ].includes(event.keyCode))
    return undefined;
  return event.keyCode === KeyZ && !event.shiftKey ? "undo" : "redo";
}

/** Dictation and input methods can insert many lines at once, which must not be indented as if typed. */
export function pasteInsertedLines(editor: Editor, event: InputEvent): void {
  if (event.inputType !== "insertText" || !event.data || event.data.length < 2 || !event.data.includes("\n"))
    return;
  event.preventDefault();
  editor.trigger("keyboard", "paste", { text: event.data });
}

/** What follows the line matters more than what precedes it, so it goes to the top, unless it is in view. */
export function scrollToLine(editor: Editor, line: number): void {
  const top = editor.getTopForLineNumber(line) - editor.getScrollTop();
  const bottom = editor.getBottomForLineNumber(line + 3) - editor.getScrollTop();
  if (top < 0 || bottom > editor.getLayoutInfo().height)
    editor.setScrollTop(editor.getTopForLineNumber(line - 1));
}
