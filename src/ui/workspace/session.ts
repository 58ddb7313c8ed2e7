// Opens a workspace from a link, a file or an action. For an exercise, it looks for the student's earlier attempt.

import type { Exercise } from "../../classroom/schema";
import type { ExerciseWorkspace } from "../../workspace/exercises/exercise";
import {
  attemptToResume,
  isAttemptAt,
  isBlankExercise,
  isCorrection,
  withCorrection,
} from "../../workspace/exercises/resume";
import type { Workspace } from "../../workspace/schema";
import type { App } from "../kit/app";
import { notify } from "../kit/messages";
import { saveNow } from "./autosave";
import { forgetLink } from "./display";
import { actionsAtom } from "./history";
import { offerDraft, show, showDraft } from "./open-draft";
import { openAtom } from "./workspace";

interface ExerciseDraft {
  id: string;
  workspace: ExerciseWorkspace;
}

/** The newest first. */
function attemptsAt(app: App, exercise: Exercise): ExerciseDraft[] {
  saveNow(app);
  return app.drafts.list().flatMap(({ id }) => {
    const workspace = app.drafts.peek(id);
    return workspace && isAttemptAt(exercise, workspace) ? [{ id, workspace }] : [];
  });
}

/** A correction goes into a new draft, so that nothing of the attempt depends on how well the two merge. */
function resume(
  app: App,
  given: ExerciseWorkspace,
  { id, workspace }: ExerciseDraft,
  all: ExerciseDraft[],
): void {
  const left = showDraft(app, id);
  forgetLink(app);
  if (isCorrection(given.exercise, workspace.exercise)) {
    show(app, withCorrection(workspace, given.exercise), false, app.drafts.historyOf(id));
    const text = "This version of the exercise differs from the one you began. Your work is carried over.";
    offerDraft(app, id, text, "Open the earlier version");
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
  offerDraft(app, other?.id, "This browser has another attempt at it.", "Open that one");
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
  offerDraft(app, begun?.id, "You have worked on this before.", "Go on from there");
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
