import { Link2 } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { showError } from "../../kit/messages";
import { useGradingOpen } from "../../workspace/display";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../../workspace/workspace";
import { SharePanel } from "./SharePanel";

/** An author's own workspace holds the solution, so theirs is the students' link, once it is checked. */
function shareExercise(): void {
  useGradingOpen.setState({ isOpen: false });
  const { exercise } = currentWorkspace();
  // The exercise's pane, which shows the outcome, is in its task's view.
  updateWorkspace({ view: exercise?.tasks[exercise.current]?.net ? "nets" : undefined });
  import("../../classroom/author/authoring").then(({ checkAndShare }) => checkAndShare(), showError);
}

export function ShareButton(): ReactNode {
  const isAuthor = useWorkspace(({ workspace }) => workspace.exercise?.isAuthor);
  if (isAuthor) {
    return (
      <button type="button" className="button" onClick={shareExercise}>
        <Link2 /> Share
      </button>
    );
  }
  return (
    <Popover.Root>
      <Popover.Trigger className="button">
        <Link2 /> Share
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating share"
          aria-label="Sharing"
          align="end"
          sideOffset={8}
          collisionPadding={8}
        >
          <SharePanel />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
