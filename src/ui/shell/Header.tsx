import { ChevronDown, Settings, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EXAMPLES, exampleWorkspace } from "../../examples/examples";
import { EXPERIMENT_EXAMPLES } from "../../examples/experiments";
import { NET_EXAMPLES } from "../../examples/nets";
import { Menu, MenuHeading, MenuItem } from "../controls/Menu";
import { showError } from "../state/messages";
import { usePanes } from "../state/panes";
import { openWorkspace, useSession } from "../state/session";
import { currentWorkspace, updateWorkspace, useWorkspace } from "../state/workspace";
import { SettingsDialog } from "./SettingsDialog";
import { ShareButton } from "./ShareButton";
import { downloadWorkspace } from "./transfer";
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
  return (
    <nav className="segments" aria-label="View">
      <button
        type="button"
        aria-current={view === "paths"}
        onClick={() => updateWorkspace({ view: undefined })}
      >
        Paths
      </button>
      <button type="button" aria-current={view === "nets"} onClick={() => updateWorkspace({ view: "nets" })}>
        Nets
      </button>
    </nav>
  );
}

export function Header(): ReactNode {
  const settingsOpen = usePanes((panes) => panes.settingsOpen);
  return (
    <header className="header">
      <h1>
        <img src="./icon.svg" alt="" width={24} height={24} /> Pathwise
      </h1>
      <ViewSwitch />
      <Menu
        trigger={
          <button type="button" className="button quiet">
            Examples <ChevronDown />
          </button>
        }
      >
        {EXAMPLES.map((example) => (
          <MenuItem
            key={example.file}
            label={example.title}
            hint={example.shows}
            onSelect={() => openWorkspace(exampleWorkspace(example))}
          />
        ))}
        <MenuHeading>Nets</MenuHeading>
        {[...NET_EXAMPLES, ...EXPERIMENT_EXAMPLES].map(({ name, title, shows, load }) => (
          <MenuItem
            key={name}
            label={title}
            hint={shows}
            onSelect={() => load().then(openWorkspace, showError)}
          />
        ))}
      </Menu>
      <WorkspaceMenu />
      <span className="spacer" />
      <SaveState />
      <ShareButton />
      <button
        type="button"
        className="button quiet"
        aria-label="Settings"
        onClick={() => usePanes.setState({ settingsOpen: true })}
      >
        <Settings /> <span className="when-wide">Settings</span>
      </button>
      {settingsOpen && <SettingsDialog onClose={() => usePanes.setState({ settingsOpen: false })} />}
    </header>
  );
}
