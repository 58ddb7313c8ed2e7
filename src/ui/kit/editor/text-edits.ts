import { type Editor, monaco } from "./monaco";
import { movedOffset, stretchesBetween } from "./stretches";

/** Changes only the stretches that differ, so that the cursor and the scroll stay, and Undo works. */
export function bringUpToDate(model: monaco.editor.ITextModel, text: string): void {
  const old = model.getValue();
  if (old === text) return;
  const stretches = stretchesBetween(old, text, model.getEOL());
  const moved = (position: monaco.IPosition): number =>
    old ? movedOffset(stretches, model.getOffsetAt(position)) : text.length;
  // Monaco would carry the cursor to the end of text that is put in at it, away from the line being typed.
  const editor = monaco.editor.getEditors().find((each) => each.getModel() === model && each.hasTextFocus());
  const cursors = editor
    ?.getSelections()
    ?.map((each) => [moved(each.getSelectionStart()), moved(each.getPosition())]);
  const edits = stretches.map(({ start, end, inserted }) => ({
    range: monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end)),
    text: inserted,
  }));
  // It would also take away the indentation of a line that has just been opened.
  const { trimAutoWhitespace } = model.getOptions();
  model.updateOptions({ trimAutoWhitespace: false });
  model.pushStackElement();
  model.pushEditOperations(null, edits, () => null);
  model.pushStackElement();
  model.updateOptions({ trimAutoWhitespace });
  if (!editor || !cursors) return;
  editor.setSelections(
    cursors.map(([from = 0, to = 0]) =>
      monaco.Selection.fromPositions(model.getPositionAt(from), model.getPositionAt(to)),
    ),
  );
  if (old) editor.revealPositionInCenterIfOutsideViewport(model.getPositionAt(cursors[0]?.[1] ?? 0));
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
