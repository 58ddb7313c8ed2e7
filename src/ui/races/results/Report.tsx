import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import { LEARNED } from "../../../races/learning/label";
import { parseTrace, printTrace, withoutStory } from "../../../races/oracle/trace";
import type { Verdict } from "../../../races/oracle/verdict";
import { isOpenEnded } from "../../../races/scenarios/model";
import { isVacuous } from "../../../races/search/findings";
import { describeReach } from "../../../races/search/reach";
import type { JudgedRun, RaceReport } from "../../../races/search/types";
import { useApp, useValue } from "../../kit/app";
import { Term } from "../../kit/controls/Explained";
import { Row } from "../../kit/controls/Row";
import { readNetAtom } from "../../nets/state/open-net";
import type { Search } from "../state/results";
import { isSearchingAtom, openRun } from "../state/searching";
import { setupAtom } from "../state/setup";
import { recordingAtom } from "../state/shown";
import { culpritOf, LAYER_NAMES } from "../wording";
import { VerdictIcon } from "./VerdictIcon";

function headlineOf(
  report: RaceReport,
  isRunning: boolean,
  needsOverlap: boolean,
): [Verdict["kind"], string] {
  const { failures, errors, runs, uncontested } = report;
  const soFar = isRunning ? " so far" : "";
  if (failures.length > 0) return ["semanticFailure", `${counted(failures.length, "failure")}${soFar}`];
  if (errors[0]) return ["concretizationError", `The ${culpritOf(errors[0].trace)} needs mending`];
  if (uncontested.length > 0) return ["concretizationError", "No two calls competed"];
  if (needsOverlap && !isRunning && isVacuous(report))
    return ["concretizationError", "No two calls overlapped"];
  return ["pass", `No failure in ${counted(runs, "run")}${soFar}`];
}

function RunRow({ run, recorded }: { run: JudgedRun; recorded?: string }): ReactNode {
  const app = useApp();
  const { verdict, scenario, trace } = run;
  const isShown = useValue(
    recordingAtom,
    (recording) => printTrace(withoutStory(parseTrace(recording?.trace ?? ""))) === printTrace(trace),
  );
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
  const { model, backend } = useValue(setupAtom);
  const comment = useValue(readNetAtom, (net) => net.comment ?? "");
  const learned = comment.startsWith(LEARNED) ? comment.split("\n") : [];
  const isLearned = model !== undefined && isOpenEnded(model);
  const [kind, headline] = headlineOf(report, isRunning, isLearned || backend.usesThreads === true);
  const hasOrders = !backend.usesThreads && (conflicts.total > 0 || !isLearned);
  const exhausted = scenarios.filter(({ isExhaustive }) => isExhaustive).length;
  const outOf = (part: number, all: number) => `${part.toLocaleString("en")} of ${all.toLocaleString("en")}`;
  const figures: [name: string, figure: number | string, meaning: string][] = [
    ["Runs", runs, "A run performs one scenario, a set of calls, in one order and timing."],
    ["Runs that passed", verdicts.pass, "The net allows all that these runs showed."],
    [
      "Runs that failed",
      verdicts.semanticFailure,
      "The net does not allow what they showed. Runs that fail in the same way are listed as one failure.",
    ],
    [
      "Adapter's errors",
      verdicts.concretizationError,
      "The adapter, which makes the calls, went wrong. Such a run says nothing of your class.",
    ],
    [
      "Conflicts in both orders",
      outOf(conflicts.covered, conflicts.total),
      "Pairs of calls that compete, and were run with each of the two first.",
    ],
    [
      "Scenarios exhausted",
      outOf(exhausted, scenarios.length),
      "Those of which every order and timing was run.",
    ],
  ];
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
            {figures
              .filter(([name]) => hasOrders || !name.startsWith("Conflicts"))
              .map(([name, figure, meaning]) => (
                <div key={name}>
                  <dt>
                    <Term meaning={meaning}>{name}</Term>
                  </dt>{" "}
                  <dd>{figure.toLocaleString("en")}</dd>
                </div>
              ))}
          </dl>
          {!isRunning && (
            <p className="aside">
              {isFinished && !hasOrders
                ? describeReach(report, backend.usesThreads)
                : report.isExhaustive
                  ? "The search was exhaustive: every order was run, in every placement in ticks."
                  : `The search was ${isFinished ? "not exhaustive" : "cut short"}: more could be run.`}
              {!isFinished && failures.length > 0 && " Its failures are not shrunk."}
            </p>
          )}
          {[...notes, ...learned].map((note) => (
            <p key={note} className="aside">
              {note}
            </p>
          ))}
        </div>
      </div>
    </section>
  );
}
