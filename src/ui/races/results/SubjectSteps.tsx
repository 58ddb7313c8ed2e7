import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import type { LineTrace } from "../../../races/backends/backend";
import { isLine, type StoryLine } from "../../../races/oracle/story";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import {
  coverageDecorations,
  currentLineDecoration,
  highlightDecorations,
} from "../../kit/editor/decorations";
import { TextEditor } from "../../workspace/TextEditor";
import { bindingAtom, setupAtom } from "../state/setup";
import { recordingAtom, type ShownRun, seekEntry } from "../state/shown";

interface SubjectStepsProps {
  /** A recording has none until it is run again. */
  traced?: LineTrace;
  run?: ShownRun;
  /** The index of the trace's entry on show. */
  at?: number;
}

/** Each line of the run, with the step on show that it belongs to: its own, or else the next. */
function visitsOf({ story, moments }: ShownRun): (StoryLine & { step: number })[] {
  return story.moments.filter(isLine).flatMap((line) => {
    const step = moments.find(({ entryIndex }) => entryIndex >= line.entryIndex)?.entryIndex;
    return step === undefined ? [] : { ...line, step };
  });
}

function describeCoverage({ traces, coverage: { lines, branches } }: LineTrace): string {
  const runs = traces.length === 1 ? "This run" : `A sample of ${counted(traces.length, "run")}`;
  return `${runs}: ${lines.covered}/${lines.total} lines, ${branches.covered}/${branches.total} branches`;
}

/** The lines that ran on the way to a step are lit. Moving by lines crosses from step to step. */
export function SubjectSteps({ traced, run, at = -1 }: SubjectStepsProps): ReactNode {
  const app = useApp();
  const { files } = useValue(bindingAtom);
  const isCurrent = useValue(setupAtom).revision === useValue(recordingAtom)?.revision;
  const sources = useMemo(
    () => [...(traced ? [traced.subject] : []), ...(isCurrent ? files : [])],
    [traced, files, isCurrent],
  );
  const visits = useMemo(
    () => (run ? visitsOf(run) : []).filter((visit) => sources.some(({ path }) => path === visit.path)),
    [run, sources],
  );
  const [picked, setPicked] = useState<(typeof visits)[number]>();
  // Before any line has run, the first to come is shown.
  const index =
    picked?.step === at && visits.includes(picked)
      ? visits.indexOf(picked)
      : Math.max(
          0,
          visits.findLastIndex((each) => each.step <= at),
        );
  const visit = visits[index];
  const source = sources.find(({ path }) => path === visit?.path) ?? traced?.subject;
  const measured = source === traced?.subject ? traced : undefined;
  const coverage = useMemo(() => (measured ? coverageDecorations(measured) : []), [measured]);
  const decorations = useMemo(() => {
    const current = visits[index];
    const lit = visits.slice(0, index + 1).filter(({ step, path }) => step === at && path === current?.path);
    return [
      ...coverage.filter(({ range }) => range.startLineNumber !== current?.line),
      ...highlightDecorations({ lines: [...new Set(lit.map(({ line }) => line))] }),
      ...(current ? [currentLineDecoration(current.line)] : []),
    ];
  }, [coverage, visits, index, at]);

  const move = (label: string, to: typeof visit, icon: ReactNode): ReactNode => (
    <IconButton
      label={label}
      aria-disabled={!to}
      onClick={() => {
        if (!to) return;
        setPicked(to);
        seekEntry(app, to.step);
      }}
    >
      {icon}
    </IconButton>
  );
  const line = visit?.line ?? traced?.coverage.missed[0];
  const reveal = useMemo(() => (line ? { line, how: "centre" as const } : undefined), [line]);
  if (!source) return null;
  const figures = measured && describeCoverage(measured);
  return (
    <section className="pane" aria-label="Source of the subject">
      <div className="net-subbar">
        <h2>{source.path}</h2>
        {run && (
          <>
            {move("Previous line", visits[index - 1], <ArrowUp />)}
            {move("Next line", visits[index + 1], <ArrowDown />)}
            <output className="aside" aria-label="Line">
              {visit && `Line ${visit.line} in ${visit.lane}`}
            </output>
          </>
        )}
        <span className="spacer" />
        <span className="aside" role="status" aria-label="Coverage of the subject" title={figures}>
          {figures}
        </span>
      </div>
      <TextEditor
        id={`as it ran ${source.path}`}
        label="Subject as it ran"
        language="python"
        text={source.text}
        lock="Edit the subject in the Adapter tab."
        hasGutter
        decorations={decorations}
        reveal={reveal}
      />
    </section>
  );
}
