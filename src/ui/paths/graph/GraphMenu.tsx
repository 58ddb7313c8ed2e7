import { Download, Ellipsis, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "../../../base/file-paths";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/IconButton";
import { Menu, MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { showError } from "../../kit/messages";
import { addBareGraph } from "../../workspace/files";
import { restrictionsAtom } from "../../workspace/restrictions";
import { currentWorkspace } from "../../workspace/workspace";
import { focusAtom } from "../state/focus";
import type { Highlight } from "../state/highlight";
import type { GraphFormat } from "./export";

const FORMATS: [GraphFormat, string, string][] = [
  ["svg", "SVG", "A sharp picture, with the chosen path lit"],
  ["png", "PNG", "The same, for slides"],
  ["dot", "DOT", "Text for Graphviz"],
  ["mmd", "Mermaid", "Text for Markdown pages"],
];

export function GraphMenu({ highlight }: { highlight: Highlight }): ReactNode {
  const app = useApp();
  const { shownAnalysis, analysis } = useValue(focusAtom);
  const isLocked = useValue(restrictionsAtom, ({ lockedSource }) => lockedSource);
  const save = (format: GraphFormat): void => {
    const title = analysis?.focal.name ?? baseName(currentWorkspace(app).source).replace(/\.\w+$/, "");
    if (shownAnalysis)
      import("./export")
        .then(({ exportGraph }) => exportGraph(app, shownAnalysis.graph, title, format, highlight))
        .catch((error) => showError(app, error));
  };
  return (
    <Menu
      align="end"
      trigger={
        <IconButton label="Export or start a graph">
          <Ellipsis />
        </IconButton>
      }
    >
      {!isLocked && (
        <MenuItem
          icon={<Waypoints />}
          label="New bare graph"
          hint="Type its edges, with no code"
          onSelect={() => addBareGraph(app)}
        />
      )}
      {shownAnalysis && <MenuHeading>Export as</MenuHeading>}
      {shownAnalysis &&
        FORMATS.map(([format, label, hint]) => (
          <MenuItem
            key={format}
            icon={<Download />}
            label={label}
            hint={hint}
            onSelect={() => save(format)}
          />
        ))}
    </Menu>
  );
}
