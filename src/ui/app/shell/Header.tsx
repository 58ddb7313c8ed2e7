import { ExternalLink, Settings, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_DISPLAY, withDisplay } from "../../../workspace/links/display";
import { toLink } from "../../../workspace/links/link";
import type { Workspace } from "../../../workspace/schema";
import { downloadWorkspace } from "../../kit/transfer";
import { usePanes } from "../../paths/state/panes";
import { useDisplay, useGradingOpen } from "../../workspace/display";
import { useSession } from "../../workspace/session";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../../workspace/workspace";
import { UpdateOffer } from "../offline/UpdateOffer";
import { ShareButton } from "../sharing/ShareButton";
import { wholeWorkspace } from "../sharing/share";
import { ExamplesMenu, LessonsMenu, TeachMenu } from "./menus";
import { PresenterBar } from "./PresenterBar";
import { SettingsDialog } from "./SettingsDialog";
import { UndoMenu } from "./UndoMenu";
import { WorkspaceMenu } from "./WorkspaceMenu";

function SaveState(): ReactNode {
  const { draftId, durable } = useSession();
  if (durable) return draftId && <span className="save-state">Saved in this browser</span>;
  return (
    <button type="button" className="button warning" onClick={() => downloadWorkspace(currentWorkspace())}>
      <TriangleAlert /> Storage is full or blocked: download your work
    </button>
  );
}

function ViewSwitch(): ReactNode {
  const view = useWorkspace(({ workspace }) => workspace.view ?? "paths");
  const hasExperiment = useWorkspace(({ workspace }) => workspace.experiment !== undefined);
  const isGrading = useGradingOpen(({ isOpen }) => isOpen);
  const segment = (name: NonNullable<Workspace["view"]>, label: string): ReactNode => (
    <button
      type="button"
      aria-current={view === name && !isGrading}
      onClick={() => {
        useGradingOpen.setState({ isOpen: false });
        updateWorkspace({ view: name === "paths" ? undefined : name });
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

function openInFull(): void {
  open(toLink(wholeWorkspace(), withDisplay(location.href, DEFAULT_DISPLAY)), "_blank", "noopener");
}

function Controls(): ReactNode {
  const { present, embed } = useDisplay();
  if (embed) {
    return (
      <>
        {present && <PresenterBar />}
        <span className="spacer" />
        <SaveState />
        <UndoMenu />
        <button type="button" className="button quiet" onClick={openInFull}>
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
        <button type="button" className="button quiet" onClick={() => useDisplay.setState(DEFAULT_DISPLAY)}>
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
        onClick={() => usePanes.setState({ settingsOpen: true })}
      >
        <Settings /> <span className="when-wide">Settings</span>
      </button>
    </>
  );
}

export function Header(): ReactNode {
  const settingsOpen = usePanes((panes) => panes.settingsOpen);
  const isSlim = useDisplay(({ present, embed }) => present || embed);
  return (
    <header className="header" data-slim={isSlim}>
      <h1>
        <img src="./icon.svg" alt="" width={24} height={24} /> Pathwise
      </h1>
      <Controls />
      <UpdateOffer />
      {settingsOpen && <SettingsDialog onClose={() => usePanes.setState({ settingsOpen: false })} />}
    </header>
  );
}
