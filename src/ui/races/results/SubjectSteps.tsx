import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import type { LineTrace } from "../../../races/backends/backend";
import type { Moment } from "../../../races/oracle/timeline";
import { useApp } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import {
  coverageDecorations,
  currentLineDecoration,
  highlightDecorations,
} from "../../kit/editor/decorations";
import { TextEditor } from "../../workspace/TextEditor";
import { seekEntry } from "../state/shown";

interface SubjectStepsProps {
  traced: LineTrace;
  /** The moments of the run on show, if one is. */
  moments?: Moment[];
  /** The index of the trace's entry on show. */
  at?: number;
}

function describeCoverage({ traces, coverage: { lines, branches } }: LineTrace): string {
  const runs = traces.length === 1 ? "This run" : `A sample of ${counted(traces.length, "run")}`;
  return `${runs}: ${lines.covered}/${lines.total} lines, ${branches.covered}/${branches.total} branches`;
}

/** The lines that ran on the way to a step are lit. Moving by lines crosses from step to step. */
export function SubjectSteps({ traced, moments, at = -1 }: SubjectStepsProps): ReactNode {
  const app = useApp();
  const visits = useMemo(
    () =>
      (moments ?? []).flatMap(({ entryIndex }) =>
        (traced.lines[0]?.[entryIndex] ?? []).map(([line, call]) => ({ entryIndex, line, call })),
      ),
    [traced, moments],
  );
  const [picked, setPicked] = useState<(typeof visits)[number]>();
  const index =
    picked?.entryIndex === at && visits.includes(picked)
      ? visits.indexOf(picked)
      : visits.findLastIndex((each) => each.entryIndex <= at);
  const visit = visits[index];
  const coverage = useMemo(() => coverageDecorations(traced), [traced]);
  const decorations = useMemo(() => {
    const lit = visits.slice(0, index + 1).filter((each) => each.entryIndex === at);
    const lines = [...new Set(lit.map(({ line }) => line))];
    const current = visits[index]?.line;
    return [
      ...coverage.filter(({ range }) => range.startLineNumber !== current),
      ...highlightDecorations({ lines }),
      ...(current ? [currentLineDecoration(current)] : []),
    ];
  }, [coverage, visits, index, at]);

  const move = (label: string, to: typeof visit, icon: ReactNode): ReactNode => (
    <IconButton
      label={label}
      aria-disabled={!to}
      onClick={() => {
        if (!to) return;
        setPicked(to);
        seekEntry(app, to.entryIndex);
      }}
    >
      {icon}
    </IconButton>
  );
  const line = (visit ?? visits[0])?.line ?? traced.coverage.missed[0];
  const reveal = useMemo(() => (line ? { line, how: "centre" as const } : undefined), [line]);
  const figures = describeCoverage(traced);
  const lane = moments?.find(({ event }) => event === visit?.call)?.lane;
  return (
    <section className="pane" aria-label="Source of the subject">
      <div className="net-subbar">
        <h2>{traced.subject.path}</h2>
        {moments && (
          <>
            {move("Previous line", visits[index - 1], <ArrowUp />)}
            {move("Next line", visits[index + 1], <ArrowDown />)}
            <output className="aside" aria-label="Line">
              {visit && `Line ${visit.line}${lane ? ` in ${lane}` : ""}`}
            </output>
          </>
        )}
        <span className="spacer" />
        <span className="aside" role="status" aria-label="Coverage of the subject" title={figures}>
          {figures}
        </span>
      </div>
      <TextEditor
        id={`as it ran ${traced.subject.path}`}
        label="Subject as it ran"
        language="python"
        text={traced.subject.text}
        lock="Edit the subject in the Adapter tab."
        hasGutter
        decorations={decorations}
        reveal={reveal}
      />
    </section>
  );
}
