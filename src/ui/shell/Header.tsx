import { ChevronDown, Settings, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EXAMPLES, exampleWorkspace } from "../../examples/examples";
import { Menu, MenuItem } from "../controls/Menu";
import { usePanes } from "../state/panes";
import { openWorkspace, useSession } from "../state/session";
import { currentWorkspace } from "../state/workspace";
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

export function Header(): ReactNode {
  const settingsOpen = usePanes((panes) => panes.settingsOpen);
  return (
    <header className="header">
      <h1>
        <img src="./icon.svg" alt="" width={24} height={24} /> Pathwise
      </h1>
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
