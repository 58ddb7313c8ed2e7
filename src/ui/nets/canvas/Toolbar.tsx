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
import { Button, IconButton } from "../../kit/controls/Button";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { FillButton } from "../../kit/panes/FillButton";
import { exportNet } from "../export";
import { isDrawable } from "../state/drawn";
import { toolAtom } from "../state/editor";
import { layOut, nextEditsAtom, undoNetEdit } from "../state/edits";
import { excerptNamesAtom, wantsExcerptAtom } from "../state/excerpt";
import { readNetAtom } from "../state/open-net";
import { type NetPanes, netPanesAtom } from "../state/panes";
import { useNetRules } from "../state/rules";
import { NetChooser } from "../text/NetChooser";
import { offeredToolsAtom } from "./tools";

const EXPORTS = [
  ["svg", "SVG", "The picture, with the marking on show"],
  ["png", "PNG", "The same, in pixels"],
  ["pnml", "PNML", "For other Petri-net tools"],
  ["net", "Text", "A .net file, for git and the command"],
] as const;

/** Without `panes`, as on a phone, there are none to hide. */
export function Toolbar({ panes }: { panes?: NetPanes }): ReactNode {
  const app = useApp();
  const current = useValue(toolAtom);
  const isDrawn = useValue(readNetAtom, isDrawable);
  const { undo, redo } = useValue(nextEditsAtom);
  const tools = useValue(offeredToolsAtom);
  const { isTask } = useNetRules();
  const { showsText, showsSide } = panes ?? {};
  const hasExcerpt = useValue(excerptNamesAtom).length > 0;
  const wantsExcerpt = useValue(wantsExcerptAtom);
  return (
    <div className="pane-bar net-bar">
      {panes && (
        <IconButton
          label={showsText ? "Hide the text" : "Show the text"}
          onClick={() => app.update(netPanesAtom, { showsText: !showsText })}
        >
          {showsText ? <PanelLeftClose /> : <PanelLeftOpen />}
        </IconButton>
      )}
      {panes && !showsText && <NetChooser />}
      <fieldset className="segments" aria-label="Tool">
        {tools.map(({ tool, label, key, Icon }) => (
          <button
            key={tool}
            type="button"
            aria-label={label}
            aria-pressed={tool === current}
            aria-keyshortcuts={key}
            title={`${label} (${key})`}
            onClick={() => app.set(toolAtom, tool)}
          >
            <Icon /> <span>{label}</span>
          </button>
        ))}
      </fieldset>
      <span className="spacer" />
      {hasExcerpt && (
        <Button
          look="quiet"
          aria-pressed={wantsExcerpt}
          title="Draw only the transitions that the scenario fires"
          onClick={() => app.set(wantsExcerptAtom, !wantsExcerpt)}
        >
          <Focus /> Scenario only
        </Button>
      )}
      <IconButton label="Undo" disabled={!undo} onClick={() => undoNetEdit(app, "undo")}>
        <Undo2 />
      </IconButton>
      <IconButton label="Redo" disabled={!redo} onClick={() => undoNetEdit(app, "redo")}>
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
        {EXPORTS.map(([format, label, hint]) => (
          <MenuItem key={format} label={label} hint={hint} onSelect={() => exportNet(app, format)} />
        ))}
      </Menu>
      <FillButton />
      {panes && isTask && (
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
