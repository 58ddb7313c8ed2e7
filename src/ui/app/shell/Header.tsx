import { ExternalLink, Settings, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_DISPLAY, withDisplay } from "../../../workspace/links/display";
import { toLink } from "../../../workspace/links/link";
import type { Workspace } from "../../../workspace/schema";
import { type App, useApp, useValue } from "../../kit/app";
import { downloadWorkspace } from "../../kit/transfer";
import { panesAtom } from "../../paths/state/panes";
import { displayAtom, gradingOpenAtom } from "../../workspace/display";
import { sessionAtom } from "../../workspace/session";
import { currentWorkspace, updateWorkspace, workspaceAtom } from "../../workspace/workspace";
import { UpdateOffer } from "../offline/UpdateOffer";
import { ShareButton } from "../sharing/ShareButton";
import { wholeWorkspace } from "../sharing/share";
import { ExamplesMenu, LessonsMenu, TeachMenu } from "./menus";
import { PresenterBar } from "./PresenterBar";
import { SettingsDialog } from "./SettingsDialog";
import { UndoMenu } from "./UndoMenu";
import { WorkspaceMenu } from "./WorkspaceMenu";

function SaveState(): ReactNode {
  const app = useApp();
  const { draftId, durable } = useValue(sessionAtom);
  if (durable) return draftId && <span className="save-state">Saved in this browser</span>;
  return (
    <button type="button" className="button warning" onClick={() => downloadWorkspace(currentWorkspace(app))}>
      <TriangleAlert /> Storage is full or blocked: download your work
    </button>
  );
}

function ViewSwitch(): ReactNode {
  const app = useApp();
  const view = useValue(workspaceAtom, (workspace) => workspace.view ?? "paths");
  const hasExperiment = useValue(workspaceAtom, (workspace) => workspace.experiment !== undefined);
  const isGrading = useValue(gradingOpenAtom, ({ isOpen }) => isOpen);
  const segment = (name: NonNullable<Workspace["view"]>, label: string): ReactNode => (
    <button
      type="button"
      aria-current={view === name && !isGrading}
      onClick={() => {
        app.update(gradingOpenAtom, { isOpen: false });
        updateWorkspace(app, { view: name === "paths" ? undefined : name });
      }}
    >
      {label}
    </button>
  );
  return (
    <nav className="segments" aria-label="View">
      {segment("paths", "Paths")}
      {segment("nets", "Nets")}
      {(hasExperiment || view === "experiment") && segment("experiment", "Experiment")}
    </nav>
  );
}

function openInFull(app: App): void {
  open(toLink(wholeWorkspace(app), withDisplay(location.href, DEFAULT_DISPLAY)), "_blank", "noopener");
}

function Controls(): ReactNode {
  const app = useApp();
  const { present, embed } = useValue(displayAtom);
  if (embed) {
    return (
      <>
        {present && <PresenterBar />}
        <span className="spacer" />
        <SaveState />
        <UndoMenu />
        <button type="button" className="button quiet" onClick={() => openInFull(app)}>
          <ExternalLink /> Open in a new tab
        </button>
      </>
    );
  }
  if (present) {
    return (
      <>
        <ExamplesMenu />
        <PresenterBar />
        <span className="spacer" />
        <UndoMenu />
        <ShareButton />
        <button
          type="button"
          className="button quiet"
          onClick={() => app.update(displayAtom, DEFAULT_DISPLAY)}
        >
          Stop presenting
        </button>
      </>
    );
  }
  return (
    <>
      <ViewSwitch />
      <ExamplesMenu />
      <LessonsMenu />
      <TeachMenu />
      <WorkspaceMenu />
      <span className="spacer" />
      <SaveState />
      <UndoMenu />
      <ShareButton />
      <button
        type="button"
        className="button quiet"
        aria-label="Settings"
        onClick={() => app.update(panesAtom, { settingsOpen: true })}
      >
        <Settings /> <span className="when-wide">Settings</span>
      </button>
    </>
  );
}

export function Header(): ReactNode {
  const app = useApp();
  const settingsOpen = useValue(panesAtom, (panes) => panes.settingsOpen);
  const isSlim = useValue(displayAtom, ({ present, embed }) => present || embed);
  return (
    <header className="header" data-slim={isSlim}>
      <h1>
        <img src="./icon.svg" alt="" width={24} height={24} /> Pathwise
      </h1>
      <Controls />
      <UpdateOffer />
      {settingsOpen && <SettingsDialog onClose={() => app.update(panesAtom, { settingsOpen: false })} />}
    </header>
  );
}
