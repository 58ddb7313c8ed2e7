import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import type { Watched } from "../../../races/backends/tasks/python";
import type { Decoration } from "../../kit/editor/monaco";
import { coverageDecorations } from "../../paths/source/decorations";

export function coverageOf({ coverage }: Watched): Decoration[] {
  return coverageDecorations({ coverage });
}

export function CoverageFigures({ watched }: { watched: Watched }): ReactNode {
  const { lines, branches } = watched.coverage;
  const runs =
    watched.traces.length === 1 ? "This run" : `A sample of ${counted(watched.traces.length, "run")}`;
  const text = `${runs}: ${lines.covered}/${lines.total} lines, ${branches.covered}/${branches.total} branches`;
  return (
    <span className="aside" role="status" aria-label="Coverage of the subject" title={text}>
      {text}
    </span>
  );
}
