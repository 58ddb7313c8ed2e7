// Opens workspaces and drafts. Whatever was open before stays behind as a draft.

import { atom } from "jotai/vanilla";
import type { ExerciseWorkspace } from "../../classroom/exercise";
import {
  attemptToResume,
  isAttemptAt,
  isBlankExercise,
  isCorrection,
  withCorrection,
} from "../../classroom/resume";
import type { Exercise } from "../../workspace/exercise-schema";
import { nameFields } from "../../workspace/json";
import type { Workspace } from "../../workspace/schema";
import type { HistoryEntry } from "../../workspace/undo/history";
import type { App } from "../kit/app";
import { clearMessages, notify, showError } from "../kit/messages";
import { draftIdAtom, lastDraftId, saveNow, setDraftId } from "./autosave";
import { displayAtom, forgetLink } from "./display";
import { actionsAtom, stepsAtom } from "./history";
import { openAtom } from "./workspace";

/** Says which parts of what was just opened only a newer release can show. */
export function noteUnknownFields(app: App, fields: string[]): void {
  if (fields.length === 0) return;
  notify(
    app,
    `This has parts that only a newer Pathwise can show: ${nameFields(fields)}. The original keeps them, but what you save or share from here will not. Reload the page to get the newest release.`,
  );
}

/** Makes this the open workspace. Gives the id of the draft that was open before, if that was another. */
function show(
  app: App,
  workspace: Workspace,
  pristine: boolean,
  entries: HistoryEntry[] = [],
  draftId?: string,
): string | undefined {
  saveNow(app);
  const left = app.get(openAtom).pristine ? undefined : app.get(draftIdAtom);
  clearMessages(app);
  setDraftId(app, draftId);
  app.set(stepsAtom, entries);
  app.update(openAtom, ({ openCount }) => ({ workspace, pristine, openCount: openCount + 1 }));
  return left === draftId ? undefined : left;
}

function offerDraft(app: App, id: string | undefined): void {
  if (id)
    notify(app, "Your earlier draft is kept under Workspace.", {
      label: "Go back to it",
      run: () => openDraft(app, id),
    });
}

function showDraft(app: App, id: string): string | undefined {
  saveNow(app);
  const unknown: string[] = [];
  const workspace = app.drafts.open(id, (fields) => unknown.push(...fields));
  const left = show(app, workspace, false, app.drafts.historyOf(id), id);
  noteUnknownFields(app, unknown);
  return left;
}

interface Attempt {
  id: string;
  workspace: ExerciseWorkspace;
}

/** The newest first. */
function attemptsAt(app: App, exercise: Exercise): Attempt[] {
  saveNow(app);
  return app.drafts.list().flatMap(({ id }) => {
    const workspace = app.drafts.peek(id);
    return workspace && isAttemptAt(exercise, workspace) ? [{ id, workspace }] : [];
  });
}

/** A correction goes into a new draft, so that nothing of the attempt depends on how well the two merge. */
function resume(app: App, given: ExerciseWorkspace, { id, workspace }: Attempt, all: Attempt[]): void {
  const left = showDraft(app, id);
  forgetLink(app);
  if (isCorrection(given.exercise, workspace.exercise)) {
    show(app, withCorrection(workspace, given.exercise), false, app.drafts.historyOf(id));
    notify(app, "This version of the exercise differs from the one you began. Your work is carried over.", {
      label: "Open the earlier version",
      run: () => openDraft(app, id),
    });
  } else {
    notify(app, "Your work on this exercise is as you left it.", {
      label: "Start a new attempt",
      run: () => offerDraft(app, show(app, given, true)),
    });
  }
  // Two tabs, or two people at one computer, may each have made one.
  const other = attemptToResume(
    all.filter((each) => each.id !== id && !isCorrection(workspace.exercise, each.workspace.exercise)),
  );
  if (other)
    notify(app, "This browser has another attempt at it.", {
      label: "Open that one",
      run: () => openDraft(app, other.id),
    });
  if (left !== other?.id) offerDraft(app, left);
}

/** Students come back to an exercise by its link, and expect to find their work. */
export function showReceived(app: App, workspace: Workspace): void {
  const { exercise } = workspace;
  const attempts = exercise && !exercise.isAuthor ? attemptsAt(app, exercise) : [];
  const begun = attemptToResume(attempts);
  if (begun && isBlankExercise(workspace)) {
    resume(app, workspace, begun, attempts);
    return;
  }
  const left = show(app, workspace, true);
  if (begun)
    notify(app, "You have worked on this before.", {
      label: "Go on from there",
      run: () => openDraft(app, begun.id),
    });
  if (left !== begun?.id) offerDraft(app, left);
}

/** Whatever was open stays behind as a draft. `isOwnWork` keeps the new one too, edited or not. */
export function openWorkspace(app: App, workspace: Workspace, isOwnWork = false): void {
  forgetLink(app);
  const { exercise } = app.get(openAtom).workspace;
  const isContinued = exercise !== undefined && exercise.id === workspace.exercise?.id;
  if (!isOwnWork) showReceived(app, workspace);
  else offerDraft(app, show(app, workspace, false, isContinued ? app.get(actionsAtom) : []));
}

/** Only a large draft is waited for. */
export async function openDraft(app: App, id: string): Promise<void> {
  try {
    const fetching = app.drafts.fetch(id);
    if (fetching) await fetching;
    offerDraft(app, showDraft(app, id));
    forgetLink(app);
  } catch (error) {
    showError(app, error);
  }
}

/** Opens this tab's draft, or else the newest. */
export async function openLastDraft(app: App): Promise<void> {
  // A course page shows what its author chose, and not its reader's other work.
  if (app.get(displayAtom).embed) return;
  const known = app.drafts.list().map(({ id }) => id);
  const own = app.drafts.idNow(lastDraftId(app) ?? "");
  const id = known.includes(own) ? own : known[0];
  if (id === undefined) return;
  try {
    await app.drafts.fetch(id);
    showDraft(app, id);
  } catch (error) {
    showError(app, error);
  }
}

/** Says when two tabs have edited one draft. This tab goes on in the copy, if its own version went there. */
export function startForkNotices(app: App): void {
  const announce = (): void => {
    for (const { from, copy } of app.drafts.takeForks()) {
      if (app.get(draftIdAtom) === from) setDraftId(app, app.drafts.idNow(from));
      const [which, label, other] =
        app.get(draftIdAtom) === copy.id
          ? ["This tab's", "Open the other version", from]
          : ["One", "Open the copy", copy.id];
      notify(app, `Two tabs changed one draft, so both versions are kept. ${which} is now “${copy.title}”.`, {
        label,
        run: () => openDraft(app, other),
      });
    }
  };
  announce();
  app.drafts.onChange(announce, app.closed);
}

export { saveNow };
export const sessionAtom = atom((get) => ({ draftId: get(draftIdAtom) }));
