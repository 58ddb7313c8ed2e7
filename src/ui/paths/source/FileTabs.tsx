import { ClipboardPaste, Download, Ellipsis, Files, Lock, Package, Pencil, Plus, Trash2 } from "lucide-react";
import { type FormEvent, lazy, type ReactNode, Suspense, useState } from "react";
import { baseName } from "../../../base/file-paths";
import { contentOf } from "../../../project/file-bytes";
import { type App, useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { Modal } from "../../kit/controls/Modal";
import { notify } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { addEmptyFile, openFile, removeSource, renameSource, sourceFiles } from "../../workspace/files";
import { packagesDialogAtom } from "../../workspace/packages/state";
import { restrictionsAtom } from "../../workspace/restrictions";
import { currentWorkspace, workspaceAtom } from "../../workspace/workspace";
import { sourcePathAtom } from "../state/focus";
import { isRenamingAtom } from "../state/panes";
import { pasteOverSource } from "./paste-whole";

const MAX_TABS = 3;

const FileTree = lazy(async () => ({ default: (await import("./FileTree")).FileTree }));

export const WHY_LOCKED =
  "The exercise has locked the source, since your tests are judged against it as it is.";

function RenameDialog({ source, onClose }: { source: string; onClose: () => void }): ReactNode {
  const app = useApp();
  const [name, setName] = useState(source);
  const [refusal, setRefusal] = useState<string>();
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const reason = renameSource(app, name.trim());
    if (reason) setRefusal(reason);
    else onClose();
  };
  return (
    <Modal title="Rename the file" onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <Field
          label="Name"
          value={name}
          aria-invalid={refusal !== undefined}
          hint={refusal ?? "The tests import it by this name."}
          onChange={setName}
        />
        <button type="submit" className="button primary">
          Rename
        </button>
      </form>
    </Modal>
  );
}

function downloadSource(app: App): void {
  const { files, source } = currentWorkspace(app);
  const file = files.find(({ path }) => path === source);
  if (file) download(baseName(source), contentOf(file));
}

export function FileTabs(): ReactNode {
  const app = useApp();
  const source = useValue(sourcePathAtom);
  const paths = useValue(workspaceAtom, (workspace) => sourceFiles(workspace).join("\n")).split("\n");
  const isLocked = useValue(restrictionsAtom, ({ lockedSource }) => lockedSource);
  const isRenaming = useValue(isRenamingAtom) && !isLocked;
  const setRenaming = (isOn: boolean): void => app.set(isRenamingAtom, isOn);
  const [isBrowsing, setBrowsing] = useState(false);
  const tabs = paths.length > MAX_TABS ? [source] : paths;
  return (
    <nav className="file-tabs" aria-label="Files">
      {paths.length > MAX_TABS && (
        <Button look="quiet" aria-label={`All ${paths.length} files`} onClick={() => setBrowsing(true)}>
          <Files /> {paths.length}
        </Button>
      )}
      {tabs.map((path) => (
        <button
          key={path}
          type="button"
          className="tab file-tab clipped"
          title={path}
          aria-current={path === source}
          onClick={() => openFile(app, path)}
          onDoubleClick={() => setRenaming(!isLocked)}
        >
          {baseName(path)}
        </button>
      ))}
      <Menu
        trigger={
          <IconButton label="File actions">
            <Ellipsis />
          </IconButton>
        }
      >
        {!isLocked && source.endsWith(".py") && (
          <MenuItem
            icon={<ClipboardPaste />}
            label="Paste over this code"
            onSelect={() => pasteOverSource(app)}
          />
        )}
        {!isLocked && <MenuItem icon={<Pencil />} label="Rename…" onSelect={() => setRenaming(true)} />}
        <MenuItem icon={<Download />} label="Download this file" onSelect={() => downloadSource(app)} />
        <MenuItem icon={<Package />} label="Packages…" onSelect={() => app.set(packagesDialogAtom, "")} />
        {!isLocked && (
          <MenuItem icon={<Trash2 />} label="Remove, with its tests" onSelect={() => removeSource(app)} />
        )}
      </Menu>
      {isLocked ? (
        <IconButton
          label="Why the source is locked"
          onClick={() => notify(app, `${WHY_LOCKED} No file can be added, renamed or removed.`)}
        >
          <Lock />
        </IconButton>
      ) : (
        <IconButton label="New file" onClick={() => addEmptyFile(app)}>
          <Plus />
        </IconButton>
      )}
      <Suspense>
        {isBrowsing && <FileTree paths={paths} source={source} onClose={() => setBrowsing(false)} />}
      </Suspense>
      {isRenaming && <RenameDialog source={source} onClose={() => setRenaming(false)} />}
    </nav>
  );
}
