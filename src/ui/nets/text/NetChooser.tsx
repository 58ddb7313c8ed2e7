import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { netTitle } from "../../../workspace/nets-schema";
import { useWorkspace } from "../../workspace/workspace";
import { netsOf, openDocument } from "../state/documents";

/** The open net's title, which is a list if the workspace has others. */
export function NetChooser(): ReactNode {
  const titles = useWorkspace(useShallow(({ workspace }) => netsOf(workspace).documents.map(netTitle)));
  const open = useWorkspace(({ workspace }) => netsOf(workspace).open);
  if (titles.length === 1) return <h2 className="net-title">{titles[0]}</h2>;
  return (
    <select aria-label="Open net" value={open} onChange={({ target }) => openDocument(Number(target.value))}>
      {[...titles.entries()].map(([index, title]) => (
        <option key={index} value={index}>
          {title}
        </option>
      ))}
    </select>
  );
}
