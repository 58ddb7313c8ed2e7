import { ChevronDown, Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { actionsAtom } from "../../workspace/history";
import { undo } from "../../workspace/undo";
import { when } from "./drafts";

/** Lists what has been removed or replaced in this draft, from the first time that anything is. */
export function UndoMenu(): ReactNode {
  const app = useApp();
  const entries = useValue(actionsAtom);
  if (entries.length === 0) return null;
  const trigger = (
    <button type="button" className="button quiet undo-menu" aria-label="Undo history" title="Undo history">
      <Undo2 /> <span className="when-wide">Undo</span> <ChevronDown className="when-wide" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="end">
      {entries.map(({ id, done, at, isUndone }) => (
        <MenuItem
          key={id}
          icon={isUndone ? <Redo2 /> : <Undo2 />}
          label={`${isUndone ? "Redo" : "Undo"}: ${done.replace(/\.$/, "")}`}
          hint={when(at)}
          onSelect={() => undo(app, id)}
        />
      ))}
    </Menu>
  );
}
