import {
  Download,
  Focus,
  Network,
  PanelLeftClose,
  PanelLeftOpen,
  PanelRightClose,
  PanelRightOpen,
  Redo2,
  Undo2,
} from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/IconButton";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { useIsNarrow } from "../../kit/narrow";
import { exportNet } from "../export";
import { isDrawable } from "../state/drawn";
import { chooseTool, editorAtom } from "../state/editor";
import { historiesAtom, layOut, travel } from "../state/edits";
import { declineExcerpt, excerptAtom } from "../state/excerpt";
import { netAtom } from "../state/open-net";
import { netPanesAtom } from "../state/panes";
import { useNetRules } from "../state/rules";
import { NetChooser } from "../text/NetChooser";
import { toolsOnOffer } from "./tools";

export function Toolbar(): ReactNode {
  const app = useApp();
  const current = useValue(editorAtom, ({ tool }) => tool);
  const id = useValue(netAtom, (model) => model.id);
  const isDrawn = useValue(netAtom, ({ net }) => isDrawable(net));
  const history = useValue(historiesAtom, (histories) => histories[id]);
  const { isLocked, isTask } = useNetRules();
  const { showsText, showsSide } = useValue(netPanesAtom);
  const { isOffered, isDeclined } = useValue(excerptAtom);
  const isNarrow = useIsNarrow();
  return (
    <div className="pane-bar net-bar">
      {!isNarrow && (
        <IconButton
          label={showsText ? "Hide the text" : "Show the text"}
          onClick={() => app.update(netPanesAtom, { showsText: !showsText })}
        >
          {showsText ? <PanelLeftClose /> : <PanelLeftOpen />}
        </IconButton>
      )}
      {!isNarrow && !showsText && <NetChooser />}
      <fieldset className="segments" aria-label="Tool">
        {toolsOnOffer(isLocked).map(({ tool, label, key, Icon }) => (
          <button
            key={tool}
            type="button"
            aria-label={label}
            aria-pressed={tool === current}
            aria-keyshortcuts={key}
            title={`${label} (${key})`}
            onClick={() => chooseTool(app, tool)}
          >
            <Icon /> <span>{label}</span>
          </button>
        ))}
      </fieldset>
      <span className="spacer" />
      {isOffered && (
        <button
          type="button"
          className="button quiet"
          aria-pressed={!isDeclined}
          title="Draw only the transitions that the scenario fires"
          onClick={() => declineExcerpt(app, !isDeclined)}
        >
          <Focus /> Scenario only
        </button>
      )}
      <IconButton label="Undo" disabled={!history?.past.length} onClick={() => travel(app, "undo")}>
        <Undo2 />
      </IconButton>
      <IconButton label="Redo" disabled={!history?.future.length} onClick={() => travel(app, "redo")}>
        <Redo2 />
      </IconButton>
      <IconButton label="Lay out the net" disabled={!isDrawn} onClick={() => layOut(app)}>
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
          onSelect={() => exportNet(app, "svg")}
        />
        <MenuItem label="PNG" hint="The same, in pixels" onSelect={() => exportNet(app, "png")} />
        <MenuItem label="PNML" hint="For other Petri-net tools" onSelect={() => exportNet(app, "pnml")} />
        <MenuItem
          label="Text"
          hint="A .net file, for git and the command"
          onSelect={() => exportNet(app, "net")}
        />
      </Menu>
      {!isNarrow && isTask && (
        <IconButton
          label={showsSide ? "Hide the side pane" : "Show the side pane"}
          onClick={() => app.update(netPanesAtom, { showsSide: !showsSide })}
        >
          {showsSide ? <PanelRightClose /> : <PanelRightOpen />}
        </IconButton>
      )}
    </div>
  );
}
