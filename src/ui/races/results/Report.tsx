import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import { printTrace } from "../../../races/oracle/trace";
import type { Verdict } from "../../../races/oracle/verdict";
import type { JudgedRun, RaceReport } from "../../../races/search/types";
import { useApp, useValue } from "../../kit/app";
import { Row } from "../../kit/controls/Row";
import type { Search } from "../state/results";
import { isSearchingAtom, openRun } from "../state/searching";
import { recordingAtom } from "../state/shown";
import { culpritOf, LAYER_NAMES } from "../wording";
import { VERDICTS, VerdictIcon } from "./VerdictIcon";

function headlineOf(
  { failures, errors, runs, uncontested }: RaceReport,
  isRunning: boolean,
): [Verdict["kind"], string] {
  const soFar = isRunning ? " so far" : "";
  if (failures.length > 0) return ["semanticFailure", `${counted(failures.length, "failure")}${soFar}`];
  if (errors[0]) return ["concretizationError", `The ${culpritOf(errors[0].trace)} needs mending`];
  if (uncontested.length > 0) return ["concretizationError", "No two calls competed"];
  return ["pass", `No failure in ${counted(runs, "run")}${soFar}`];
}

function RunRow({ run, recorded }: { run: JudgedRun; recorded?: string }): ReactNode {
  const app = useApp();
  const { verdict, scenario, trace } = run;
  const isShown = useValue(recordingAtom, (recording) => recording?.trace === printTrace(trace));
  const kind =
    verdict.kind === "semanticFailure" ? LAYER_NAMES[verdict.layer] : `The ${culpritOf(trace)} went wrong`;
  return (
    <Row state={isShown ? "selected" : undefined}>
      <VerdictIcon kind={verdict.kind} />
      <div className="row-body">
        <button
          type="button"
          className="row-pick"
          aria-pressed={isShown}
          onClick={() => openRun(app, run, recorded)}
        >
          {kind}, in {counted(run.schedule.length, "event")}
        </button>
        <small className="race-title">{scenario.title}</small>
      </div>
    </Row>
  );
}

export function Report({ report, recorded, only, isFinished }: Search): ReactNode {
  const isRunning = useValue(isSearchingAtom) && !isFinished;
  const { runs, verdicts, scenarios, conflicts, failures, errors, notes } = report;
  const [kind, headline] = headlineOf(report, isRunning);
  const exhausted = scenarios.filter(({ isExhaustive }) => isExhaustive).length;
  const outOf = (part: number, all: number) => `${part.toLocaleString("en")} of ${all.toLocaleString("en")}`;
  const figures = [
    ["Runs", runs],
    ...Object.entries(VERDICTS).map(([each, { name }]) => [name, verdicts[each as Verdict["kind"]]] as const),
    ["Conflicts in both orders", outOf(conflicts.covered, conflicts.total)],
    ["Scenarios exhausted", outOf(exhausted, scenarios.length)],
  ] as const;
  return (
    <section className="pane" aria-label="Search">
      <div className="net-subbar">
        <VerdictIcon kind={kind} />
        <p className="race-headline clipped" role="status" aria-label="Races" aria-busy={isRunning}>
          {headline}
        </p>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing that takes the focus */}
      <div className="scroll" tabIndex={0}>
        <ol className="race-rows" aria-label="Failures">
          {[...failures, ...errors].map((run) => (
            <RunRow key={run.verdict.message + printTrace(run.trace)} run={run} recorded={recorded} />
          ))}
        </ol>
        <div className="race-notes">
          {only && <p className="aside">Only one scenario was run: {only.title}.</p>}
          <dl className="race-figures">
            {figures.map(([name, figure]) => (
              <div key={name}>
                <dt>{name}</dt> <dd>{figure.toLocaleString("en")}</dd>
              </div>
            ))}
          </dl>
          {!isRunning && (
            <p className="aside">
              {report.isExhaustive
                ? "The search was exhaustive: every order was run, in every placement in ticks."
                : `The search was ${isFinished ? "not exhaustive" : "cut short"}: more could be run.`}
              {!isFinished && failures.length > 0 && " Its failures are not shrunk."}
            </p>
          )}
          {notes.map((note) => (
            <p key={note} className="aside">
              {note}
            </p>
          ))}
        </div>
      </div>
    </section>
  );
}
