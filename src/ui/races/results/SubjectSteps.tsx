import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Watched } from "../../../races/backends/tasks/python";
import type { Moment } from "../../../races/oracle/timeline";
import { useApp } from "../../kit/app";
import { IconButton } from "../../kit/controls/IconButton";
import { currentLineDecoration, highlightDecorations } from "../../paths/source/decorations";
import { BindingEditor } from "../binding/BindingEditor";
import { seekMark } from "../state/shown";
import { CoverageFigures, coverageOf } from "./coverage";

interface SubjectStepsProps {
  watched: Watched;
  /** Of the run on show, if one is. */
  moments?: Moment[];
  mark?: number;
}

/** The lines that ran on the way to a step are lit. Moving by lines crosses from step to step. */
export function SubjectSteps({ watched, moments, mark = -1 }: SubjectStepsProps): ReactNode {
  const app = useApp();
  const visits = useMemo(
    () =>
      (moments ?? []).flatMap(({ mark }) =>
        (watched.lines[0]?.[mark] ?? []).map(([line, call]) => ({ mark, line, call })),
      ),
    [watched, moments],
  );
  const [picked, setPicked] = useState<(typeof visits)[number]>();
  const index =
    picked?.mark === mark && visits.includes(picked)
      ? visits.indexOf(picked)
      : visits.findLastIndex((each) => each.mark <= mark);
  const visit = visits[index];
  const coverage = useMemo(() => coverageOf(watched), [watched]);
  const decorations = useMemo(() => {
    const lit = visits.slice(0, index + 1).filter((each) => each.mark === mark);
    const lines = [...new Set(lit.map(({ line }) => line))];
    const current = visits[index]?.line;
    return [
      ...coverage.filter(({ range }) => range.startLineNumber !== current),
      ...highlightDecorations({ lines }),
      ...(current ? [currentLineDecoration(current)] : []),
    ];
  }, [coverage, visits, index, mark]);

  const move = (label: string, to: typeof visit, icon: ReactNode): ReactNode => (
    <IconButton
      label={label}
      aria-disabled={!to}
      onClick={() => {
        if (!to) return;
        setPicked(to);
        seekMark(app, to.mark);
      }}
    >
      {icon}
    </IconButton>
  );
  const lane = moments?.find(({ event }) => event === visit?.call)?.lane;
  return (
    <section className="pane" aria-label="Source of the subject">
      <div className="net-subbar">
        <h2>{watched.subject.path}</h2>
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
        <CoverageFigures watched={watched} />
      </div>
      <BindingEditor
        key={watched.subject.path}
        label="Subject as it ran"
        text={watched.subject.text}
        lock="Edit the subject in the Adapter tab."
        decorations={decorations}
        line={(visit ?? visits[0])?.line ?? watched.coverage.missed[0]}
      />
    </section>
  );
}
