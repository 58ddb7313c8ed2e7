import { ExternalLink, RefreshCw, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_DISPLAY, withDisplay } from "../../../workspace/links/display";
import { toLink } from "../../../workspace/links/link";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { displayAtom } from "../../workspace/display";
import { settingsOpenAtom } from "../../workspace/settings";
import { workspaceAtom } from "../../workspace/workspace";
import { HelpButton } from "../help/HelpButton";
import { Downloads } from "../offline/Downloads";
import { offlineAtom } from "../offline/offline";
import { ShareButton } from "../sharing/ShareButton";
import { wholeWorkspace } from "../sharing/share";
import { ExamplesMenu, LessonsMenu, TeachMenu, WorkspaceMenu } from "./menus";
import { PresenterBar } from "./PresenterBar";
import { SaveState } from "./SaveState";
import { SettingsDialog } from "./SettingsDialog";
import { UndoMenu } from "./UndoMenu";
import { showView, VIEWS, type ViewName, viewAtom } from "./views";

/** The draft is saved as the page is left, and the browser asks first if it cannot be. */
function UpdateOffer(): ReactNode {
  const isOutdated = useValue(offlineAtom, (offline) => offline.isOutdated);
  return (
    <span className="update-offer" aria-live="polite">
      {isOutdated && (
        <Button className="button warning" title="Your draft is kept" onClick={() => location.reload()}>
          <RefreshCw /> New version: reload
        </Button>
      )}
    </span>
  );
}

function ViewButton({ name }: { name: ViewName }): ReactNode {
  const app = useApp();
  const isCurrent = useValue(viewAtom) === name;
  const label = useValue(workspaceAtom, (workspace) => VIEWS[name].label?.(workspace));
  if (!label) return null;
  return (
    <button type="button" aria-current={isCurrent} onClick={() => showView(app, name)}>
      {label}
    </button>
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
        <Downloads />
        <SaveState />
        <UndoMenu />
        <Button look="quiet" onClick={() => openInFull(app)}>
          <ExternalLink /> Open in a new tab
        </Button>
      </>
    );
  }
  if (present) {
    return (
      <>
        <ExamplesMenu />
        <PresenterBar />
        <span className="spacer" />
        <Downloads />
        <UndoMenu />
        <ShareButton />
        <Button look="quiet" onClick={() => app.update(displayAtom, DEFAULT_DISPLAY)}>
          Stop presenting
        </Button>
      </>
    );
  }
  return (
    <>
      <nav className="segments" aria-label="View">
        {(Object.keys(VIEWS) as ViewName[]).map((name) => (
          <ViewButton key={name} name={name} />
        ))}
      </nav>
      <ExamplesMenu />
      <LessonsMenu />
      <TeachMenu />
      <WorkspaceMenu />
      <span className="spacer" />
      <Downloads />
      <SaveState />
      <UndoMenu />
      <ShareButton />
      <HelpButton />
      <Button look="quiet" aria-label="Settings" onClick={() => app.set(settingsOpenAtom, true)}>
        <Settings /> <span className="when-wide">Settings</span>
      </Button>
    </>
  );
}

export function Header(): ReactNode {
  const app = useApp();
  const settingsOpen = useValue(settingsOpenAtom);
  const isSlim = useValue(displayAtom, ({ present, embed }) => present || embed);
  return (
    <header className="header" data-slim={isSlim}>
      <h1>
        <img src="./icon.svg" alt="" width={24} height={24} /> Pathwise
      </h1>
      <Controls />
      <UpdateOffer />
      {settingsOpen && <SettingsDialog onClose={() => app.set(settingsOpenAtom, false)} />}
    </header>
  );
}
