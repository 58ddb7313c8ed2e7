import type { Getter } from "jotai/vanilla";
import type { App } from "../kit/app";
import { isTextEdit, stepsAtom, type TextEdit } from "./history";
import { taskIdOf, workspaceAtom } from "./workspace";

/** A text of the workspace: a file, a net, an adapter or a subject. */
export interface EditableText {
  /** The same for as long as it is the same text, whichever pane shows it. */
  id: string;
  text: string;
  write(text: string): void;
}

export type Direction = "undo" | "redo";

const GROUP_MS = 1000;
/** Each edit holds a copy of its text, so the oldest are dropped past this. */
const MAX_CHARACTERS = 20_000_000;
const OVERHEAD_OF_EDIT = 10_000;
const LEAST_EDITS = 20;

/** Two tasks may each have a file of one name. */
function textIdOf(get: Getter, id: string): string {
  return `${taskIdOf(get(workspaceAtom))} ${id}`;
}

/** The edit that each direction would take next. */
export function nextEdits(get: Getter, id: string): Record<Direction, TextEdit | undefined> {
  const textId = textIdOf(get, id);
  const edits = get(stepsAtom).filter((step): step is TextEdit => isTextEdit(step) && step.textId === textId);
  return { undo: edits.find(({ isUndone }) => !isUndone), redo: edits.findLast(({ isUndone }) => isUndone) };
}

/** The text as the history last saw it. */
function lastSeen(app: App, id: string): string | undefined {
  const { undo, redo } = nextEdits(app.get, id);
  return undo?.after ?? redo?.before;
}

function push(app: App, id: string, before: string, after: string, group?: string): void {
  if (before === after) return;
  const [textId, at] = [textIdOf(app.get, id), Date.now()];
  const { undo: last, redo } = nextEdits(app.get, id);
  const joined = group && last?.group === group && !redo && at - last.at < GROUP_MS ? last : undefined;
  const edit = { textId, before: joined?.before ?? before, after, at, isUndone: false, group };
  let room = MAX_CHARACTERS;
  app.set(stepsAtom, (steps) =>
    [edit, ...steps].filter((step, index) => {
      if (!isTextEdit(step)) return true;
      if (step === joined || (step.textId === textId && step.isUndone)) return false;
      room -= step.before.length + OVERHEAD_OF_EDIT;
      return room > 0 || index < LEAST_EDITS;
    }),
  );
}

/** Keeps a text's history when its id changes, as a file's does with its name. */
export function moveEdits(app: App, from: string, to: string): void {
  const [old, textId] = [textIdOf(app.get, from), textIdOf(app.get, to)];
  app.set(stepsAtom, (steps) =>
    steps
      .filter((step) => !isTextEdit(step) || step.textId !== textId)
      .map((step) => (isTextEdit(step) && step.textId === old ? { ...step, textId } : step)),
  );
}

/** Records a change that did not come through `editText`, such as generated tests, so that it can be undone too. */
export function noteText(app: App, id: string, before: string, after: string): void {
  push(app, id, lastSeen(app, id) ?? before, after);
}

export function editText(app: App, { id, text, write }: EditableText, after: string, group?: string): void {
  noteText(app, id, text, text);
  push(app, id, text, after, group);
  if (after !== text) write(after);
}

/** Takes back the text's last edit, or makes it again. Gives the text after that, unless there is no such edit. */
export function undoEdit(
  app: App,
  { id, text, write }: EditableText,
  direction: Direction,
): string | undefined {
  noteText(app, id, text, text);
  const edit = nextEdits(app.get, id)[direction];
  if (!edit) return undefined;
  const turned = { ...edit, isUndone: !edit.isUndone, group: undefined };
  app.set(stepsAtom, (steps) => steps.map((step) => (step === edit ? turned : step)));
  const next = turned.isUndone ? edit.before : edit.after;
  write(next);
  return next;
}
