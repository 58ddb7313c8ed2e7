import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Popup } from "../../kit/controls/Popup";
import { showError } from "../../kit/messages";
import { isGradingAtom } from "../../workspace/display";
import { currentWorkspace, updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { SharePanel } from "./SharePanel";

/** An author's workspace holds the solution, so Share checks the exercise and gives the students' link instead. */
function shareExercise(app: App): void {
  app.set(isGradingAtom, false);
  const { exercise } = currentWorkspace(app);
  // The exercise's pane, which shows the outcome, is in its task's view.
  updateWorkspace(app, { view: exercise?.tasks[exercise.current]?.net ? "nets" : undefined });
  import("../../classroom/author/authoring").then(
    ({ checkAndShare }) => checkAndShare(app),
    (error) => showError(app, error),
  );
}

export function ShareButton(): ReactNode {
  const app = useApp();
  const isAuthor = useValue(workspaceAtom, (workspace) => workspace.exercise?.isAuthor);
  if (isAuthor) {
    return (
      <Button onClick={() => shareExercise(app)}>
        <Link2 /> Share
      </Button>
    );
  }
  return (
    <Popup
      trigger={
        <Button>
          <Link2 /> Share
        </Button>
      }
      label="Sharing"
      className="share"
    >
      <SharePanel />
    </Popup>
  );
}
