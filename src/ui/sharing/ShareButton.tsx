import { Link2 } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import type { Workspace } from "../../workspace/schema";
import { Check } from "../controls/Check";
import { showError } from "../state/messages";
import { useGradingOpen } from "../state/room";
import { shortLink } from "../state/session";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../state/workspace";
import { LinkPanel } from "./LinkPanel";
import { narrowedWorkspace, wholeWorkspace } from "./share";

function useShared(isNarrowed: boolean): { shared: Workspace; note?: string } {
  const [whole] = useState(wholeWorkspace);
  const [narrowed, setNarrowed] = useState<Workspace | Error>();
  useEffect(() => {
    if (!isNarrowed) return;
    const job = new AbortController();
    narrowedWorkspace(job.signal).then(
      setNarrowed,
      (error: Error) => job.signal.aborted || setNarrowed(error),
    );
    return () => job.abort();
  }, [isNarrowed]);
  if (!isNarrowed) return { shared: whole };
  if (narrowed instanceof Error)
    return { shared: whole, note: `The tests do not run with less, so all is kept. ${narrowed.message}` };
  return narrowed ? { shared: narrowed } : { shared: whole, note: "Running the tests on what is left…" };
}

function contentsOf({ exercise, view, results }: Workspace): string {
  if (exercise) return "the exercise and your work on it";
  if (view === "nets") return "the nets and their runs";
  return results ? "the files, tests and results" : "the files and tests";
}

function SharePanel(): ReactNode {
  const [isNarrowed, setNarrowed] = useState(false);
  const { shared, note } = useShared(isNarrowed);
  const canNarrow = !shared.exercise && (shared.view ?? "paths") === "paths";
  return (
    <LinkPanel shared={shared} short={isNarrowed ? undefined : shortLink()} holds={contentsOf(shared)}>
      {canNarrow && (
        <Check isOn={isNarrowed} onChange={setNarrowed}>
          Leave out what {shared.function ?? "this file"} does not need
        </Check>
      )}
      {note && <p className="aside">{note}</p>}
    </LinkPanel>
  );
}

/** An author's own workspace holds the solution, so theirs is the students' link, once it is checked. */
function shareExercise(): void {
  useGradingOpen.setState({ isOpen: false });
  const { exercise } = currentWorkspace();
  // The exercise's pane, which shows the outcome, is in its task's view.
  updateWorkspace({ view: exercise?.tasks[exercise.current]?.net ? "nets" : undefined });
  import("../classroom/author/authoring").then(({ checkAndShare }) => checkAndShare(), showError);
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
