import { Download, Network, Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../controls/IconButton";
import { Menu, MenuItem } from "../../controls/Menu";
import { exportNet } from "../export";
import { isDrawable } from "../state/drawn";
import { chooseTool, useEditor } from "../state/editor";
import { layOut, travel, useHistories } from "../state/edits";
import { useNet } from "../state/model";
import { TOOLS } from "./tools";

export function Toolbar(): ReactNode {
  const current = useEditor(({ tool }) => tool);
  const id = useNet((model) => model.id);
  const isDrawn = useNet(({ net }) => isDrawable(net));
  const history = useHistories((histories) => histories[id]);
  return (
    <div className="pane-bar net-bar">
      <fieldset className="segments" aria-label="Tool">
        {TOOLS.map(({ tool, label, key, Icon }) => (
          <button
            key={tool}
            type="button"
            aria-label={label}
            aria-pressed={tool === current}
            aria-keyshortcuts={key}
            title={`${label} (${key})`}
            onClick={() => chooseTool(tool)}
          >
            <Icon /> <span>{label}</span>
          </button>
        ))}
      </fieldset>
      <span className="spacer" />
      <IconButton label="Undo" disabled={!history?.past.length} onClick={() => travel("undo")}>
        <Undo2 />
      </IconButton>
      <IconButton label="Redo" disabled={!history?.future.length} onClick={() => travel("redo")}>
        <Redo2 />
      </IconButton>
      <IconButton label="Lay out the net" disabled={!isDrawn} onClick={layOut}>
        <Network />
      </IconButton>
      <Menu
        align="end"
        trigger={
          <IconButton label="Export">
            <Download />
          </IconButton>
        }
      >
        <MenuItem
          label="SVG"
          hint="The picture, with the marking on show"
          onSelect={() => exportNet("svg")}
        />
        <MenuItem label="PNG" hint="The same, in pixels" onSelect={() => exportNet("png")} />
        <MenuItem label="PNML" hint="For other Petri-net tools" onSelect={() => exportNet("pnml")} />
        <MenuItem
          label="Text"
          hint="A .net file, for git and the command"
          onSelect={() => exportNet("net")}
        />
      </Menu>
    </div>
  );
}
