import {
  ChevronDown,
  Circle,
  CircleCheck,
  CircleDashed,
  ClipboardCheck,
  Download,
  FilePen,
  FilePlus,
  FileUp,
  FolderUp,
  Presentation,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  EXPERIMENT_EXAMPLES,
  GRAPH_EXAMPLES,
  PATH_EXAMPLES,
  THREAD_EXAMPLES,
} from "../../../examples/catalogue";
import type { Entry } from "../../../examples/examples";
import { isLesson, LESSONS } from "../../../examples/lessons";
import { NET_EXAMPLES } from "../../../examples/nets";
import { newWorkspace } from "../../../workspace/schema";
import { lessonProgressAtom } from "../../classroom/lesson-progress";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Menu, MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { showError } from "../../kit/messages";
import { downloadDraft } from "../../workspace/copies";
import { isGradingAtom, startPresenting } from "../../workspace/display";
import { takeIn } from "../../workspace/dropping";
import { chooseFiles } from "../../workspace/incoming";
import { openEntry } from "../../workspace/links";
import { openWorkspace } from "../../workspace/session";
import { workspaceAtom } from "../../workspace/workspace";
import { OfflineItem } from "../offline/OfflineCopy";
import { DraftsDialog, RecentDrafts } from "./drafts";

function HeaderMenu({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const trigger = (
    <Button look="quiet">
      {label} <ChevronDown />
    </Button>
  );
  return <Menu trigger={trigger}>{children}</Menu>;
}

function itemsFor(app: App, entries: Entry[]): ReactNode {
  return entries.map((entry) => (
    <MenuItem
      key={entry.name}
      label={entry.title}
      hint={entry.shows}
      onSelect={() => openEntry(app, entry)}
    />
  ));
}

/** Those of the open view come first. */
export function ExamplesMenu(): ReactNode {
  const app = useApp();
  const isOnNets = useValue(workspaceAtom, (workspace) => workspace.view === "nets");
  return (
    <HeaderMenu label="Examples">
      {itemsFor(app, isOnNets ? NET_EXAMPLES : PATH_EXAMPLES)}
      <MenuHeading>{isOnNets ? "Paths" : "Nets"}</MenuHeading>
      {itemsFor(app, isOnNets ? PATH_EXAMPLES : NET_EXAMPLES)}
      <MenuHeading>Threads</MenuHeading>
      {itemsFor(app, THREAD_EXAMPLES)}
      <MenuHeading>Bare graphs</MenuHeading>
      {itemsFor(app, GRAPH_EXAMPLES)}
      <MenuHeading>Experiments</MenuHeading>
      {itemsFor(app, EXPERIMENT_EXAMPLES)}
    </HeaderMenu>
  );
}

export function LessonsMenu(): ReactNode {
  const app = useApp();
  const progress = useValue(lessonProgressAtom);
  return (
    <HeaderMenu label="Lessons">
      {LESSONS.map((lesson) => {
        const share = progress[lesson.id] ?? 0;
        const [Sign, state] =
          share >= 1 ? [CircleCheck, "done"] : share > 0 ? [CircleDashed, "begun"] : [Circle, undefined];
        return (
          <MenuItem
            key={lesson.name}
            icon={<Sign role="img" aria-label={state} aria-hidden={!state} />}
            label={lesson.title}
            hint={lesson.shows}
            onSelect={() => openEntry(app, lesson)}
          />
        );
      })}
    </HeaderMenu>
  );
}

function startAuthoring(app: App): void {
  import("../../classroom/author/authoring").then(
    (authoring) => authoring.startAuthoring(app),
    (error) => showError(app, error),
  );
}

export function TeachMenu(): ReactNode {
  const app = useApp();
  const exercise = useValue(workspaceAtom, (workspace) => workspace.exercise);
  const isOnNets = useValue(workspaceAtom, (workspace) => workspace.view === "nets");
  const subject = isOnNets ? "On this net" : "On this code, with these tests as the solution";
  return (
    <HeaderMenu label="Teach">
      {(!exercise || isLesson(exercise)) && (
        <MenuItem
          icon={<FilePen />}
          label={exercise ? "Adapt this lesson" : "Write an exercise"}
          hint={exercise ? "As an exercise of your own" : subject}
          onSelect={() => startAuthoring(app)}
        />
      )}
      <MenuItem
        icon={<ClipboardCheck />}
        label="Grade hand-ins"
        hint="Loose files, links or a course platform's zip"
        onSelect={() => app.set(isGradingAtom, true)}
      />
      <MenuItem
        icon={<Presentation />}
        label="Present"
        hint="Large type, and paths shown one by one"
        onSelect={() => startPresenting(app)}
      />
    </HeaderMenu>
  );
}

export function WorkspaceMenu(): ReactNode {
  const app = useApp();
  const choose = (wholeFolder: boolean): void => chooseFiles(wholeFolder, (dropped) => takeIn(app, dropped));
  const [showsDrafts, setShowsDrafts] = useState(false);
  return (
    <>
      <HeaderMenu label="Workspace">
        <MenuItem
          icon={<FilePlus />}
          label="New workspace"
          onSelect={() =>
            openWorkspace(app, newWorkspace([{ path: "untitled.py", text: "" }], "untitled.py"))
          }
        />
        <MenuItem
          icon={<FileUp />}
          label="Open files…"
          hint="Python, a zip, a wheel, a net or a workspace file"
          onSelect={() => choose(false)}
        />
        <MenuItem icon={<FolderUp />} label="Open a folder…" onSelect={() => choose(true)} />
        <MenuItem icon={<Download />} label="Download the workspace" onSelect={() => downloadDraft(app)} />
        <OfflineItem />
        <RecentDrafts onShowAll={() => setShowsDrafts(true)} />
      </HeaderMenu>
      {showsDrafts && <DraftsDialog onClose={() => setShowsDrafts(false)} />}
    </>
  );
}
