import { Download, FilePlus, FileUp, FolderUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { newWorkspace } from "../../../workspace/schema";
import { useApp } from "../../kit/app";
import { MenuItem } from "../../kit/controls/Menu";
import { downloadWorkspace } from "../../kit/transfer";
import { takeIn } from "../../workspace/dropping";
import { chooseFiles } from "../../workspace/incoming";
import { openWorkspace } from "../../workspace/session";
import { currentWorkspace } from "../../workspace/workspace";
import { DraftsDialog, RecentDrafts } from "./drafts";
import { HeaderMenu } from "./menus";

export function WorkspaceMenu(): ReactNode {
  const app = useApp();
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
          onSelect={() => chooseFiles(false, (dropped) => takeIn(app, dropped))}
        />
        <MenuItem
          icon={<FolderUp />}
          label="Open a folder…"
          onSelect={() => chooseFiles(true, (dropped) => takeIn(app, dropped))}
        />
        <MenuItem
          icon={<Download />}
          label="Download the workspace"
          onSelect={() => downloadWorkspace(currentWorkspace(app))}
        />
        <RecentDrafts onShowAll={() => setShowsDrafts(true)} />
      </HeaderMenu>
      {showsDrafts && <DraftsDialog onClose={() => setShowsDrafts(false)} />}
    </>
  );
}
