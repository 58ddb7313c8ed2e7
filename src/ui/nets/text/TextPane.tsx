import { FileUp, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { netTitle } from "../../../workspace/nets-schema";
import { IconButton } from "../../controls/IconButton";
import { chooseFiles } from "../../shell/transfer";
import { takeIn } from "../../state/files";
import { useWorkspace } from "../../state/workspace";
import { netsOf, newDocument, openDocument, removeDocument } from "../state/documents";
import { NetEditor } from "./NetEditor";

export function TextPane(): ReactNode {
  const titles = useWorkspace(useShallow(({ workspace }) => netsOf(workspace).documents.map(netTitle)));
  const open = useWorkspace(({ workspace }) => netsOf(workspace).open);
  return (
    <section className="pane" aria-label="Text of the net">
      <div className="pane-bar">
        {titles.length === 1 ? (
          <h2 className="net-title">{titles[0]}</h2>
        ) : (
          <select
            aria-label="Open net"
            value={open}
            onChange={({ target }) => openDocument(Number(target.value))}
          >
            {[...titles.entries()].map(([index, title]) => (
              <option key={index} value={index}>
                {title}
              </option>
            ))}
          </select>
        )}
        <span className="spacer" />
        <button type="button" className="button quiet" aria-label="New net" onClick={newDocument}>
          <Plus /> New
        </button>
        <IconButton label="Open a .net or PNML file" onClick={() => chooseFiles(false, takeIn)}>
          <FileUp />
        </IconButton>
        <IconButton label="Remove this net" onClick={removeDocument}>
          <Trash2 />
        </IconButton>
      </div>
      <NetEditor />
    </section>
  );
}
