import "./file-tree.css";
import { type FormEvent, type ReactNode, useState } from "react";
import { groupBy } from "../../../base/collections";
import { useApp } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { Modal } from "../../kit/controls/Modal";
import { openFile } from "../../workspace/files";

/** Up to this many files, every folder starts open. */
const FEW_FILES = 25;
const MAX_MATCHES = 200;

interface FolderProps {
  /** It ends in a slash, unless it is the top. */
  folder: string;
  paths: string[];
  source: string;
  isOpen: boolean;
  onPick: (path: string) => void;
}

function Folder(props: FolderProps): ReactNode {
  const { folder, paths, source, isOpen, onPick } = props;
  const entries = [...groupBy(paths, (path) => /^[^/]*\/?/.exec(path.slice(folder.length))?.[0] ?? "")];
  entries.sort(([a], [b]) => Number(b.endsWith("/")) - Number(a.endsWith("/")) || a.localeCompare(b));
  return (
    <ul>
      {entries.map(([name, inside]) => (
        <li key={name}>
          {name.endsWith("/") ? (
            <details open={isOpen || source.startsWith(folder + name)}>
              <summary>{name}</summary>
              <Folder {...props} folder={folder + name} paths={inside} />
            </details>
          ) : (
            <button
              type="button"
              title={folder + name}
              aria-current={folder + name === source}
              onClick={() => onPick(folder + name)}
            >
              {name}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** A search matches the paths that have all of its words, and Enter opens the shortest. */
export function FileTree({
  paths,
  source,
  onClose,
}: {
  paths: string[];
  source: string;
  onClose: () => void;
}): ReactNode {
  const app = useApp();
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = paths
    .filter((path) => words.every((word) => path.toLowerCase().includes(word)))
    .toSorted((a, b) => a.length - b.length);
  const pick = (path: string): void => {
    openFile(app, path);
    onClose();
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (words.length > 0 && matches[0]) pick(matches[0]);
  };
  return (
    <Modal title="Files" onClose={onClose}>
      <form onSubmit={submit}>
        <Field label="Search by name" type="search" value={search} onChange={setSearch} />
      </form>
      <nav className="file-tree" aria-label="Folders and files">
        {matches.length === 0 && <p className="aside">No file has that in its name.</p>}
        <Folder
          key={search}
          {...{ folder: "", source, onPick: pick }}
          paths={words.length > 0 ? matches.slice(0, MAX_MATCHES) : paths}
          isOpen={words.length > 0 || paths.length <= FEW_FILES}
        />
      </nav>
    </Modal>
  );
}
