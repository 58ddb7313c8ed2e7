import { changedStretch } from "../../text/stretch";
import { type Editor, monaco } from "./monaco";

/** Changes only the stretch that differs, so that the cursor and the scroll stay, and Undo works. */
export function bringUpToDate(model: monaco.editor.ITextModel, text: string): void {
  const old = model.getValue();
  if (old === text) return;
  const { start, end, inserted } = changedStretch(old, text);
  const range = monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: inserted }], () => null);
  model.pushStackElement();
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
