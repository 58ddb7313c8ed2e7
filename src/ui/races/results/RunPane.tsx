import {
  ChevronFirst,
  ChevronLast,
  ChevronLeft,
  ChevronRight,
  Download,
  History,
  RotateCw,
} from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { describeStep } from "../../../nets/net";
import { isLine } from "../../../races/oracle/story";
import { gilNote, summaryOf } from "../../../races/oracle/summary";
import { type ApiModel, isOpenEnded } from "../../../races/scenarios/model";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { isBusyAtom } from "../../workspace/jobs";
import { lineTraceAtom } from "../state/results";
import { runAgain } from "../state/searching";
import { setupAtom } from "../state/setup";
import { recordingAtom, type ShownRun, seekEntry, showLines } from "../state/shown";
import { Tokens } from "../Tokens";
import { culpritOf, LAYER_NAMES } from "../wording";
import { downloadTest } from "./download";
import { Lanes } from "./Lanes";
import { Turns } from "./Turns";
import { VERDICTS, VerdictIcon } from "./VerdictIcon";

function describeVerdict(run: ShownRun, model?: ApiModel): [title: string, message: string] {
  const { verdict, trace } = run;
  const isLearned = model !== undefined && isOpenEnded(model);
  if (verdict.kind === "semanticFailure") {
    const message = isLearned ? summaryOf(model, run, run.story) : verdict.message;
    return [LAYER_NAMES[verdict.layer], [message, gilNote(run) ?? []].flat().join(" ")];
  }
  if (verdict.kind !== "pass")
    return [`The ${culpritOf(trace)}'s fault, and not the subject's`, verdict.message];
  if (verdict.obstacle) return ["Pass", `It was judged only up to ${verdict.obstacle}.`];
  if (isLearned) return ["Pass", "The same calls can give all this when they come one at a time."];
  return ["Pass", "A firing order of the net gives all that this run showed."];
}

/** `index` is that of the moment on show. */
export function RunPane({ run, index }: { run: ShownRun; index: number }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const { revision, canSearch, backend, model } = useValue(setupAtom);
  const canRun = backend.isSandboxed;
  const isStale = revision !== useValue(recordingAtom)?.revision;
  const isTraced = useValue(lineTraceAtom) !== undefined;
  const { moments, verdict } = run;
  const [title, message] = describeVerdict(run, model);
  const last = moments.length - 1;
  const moment = moments[index];
  // Another tab may have moved the net since.
  useEffect(() => seekEntry(app, app.get(recordingAtom)?.mark ?? 0), []);
  const move = (label: string, to: number, icon: ReactNode): ReactNode => (
    <IconButton
      label={label}
      aria-disabled={to === index}
      onClick={() => seekEntry(app, moments[to]?.entryIndex ?? 0)}
    >
      {icon}
    </IconButton>
  );
  return (
    <section className="pane race-run" aria-label="Recorded run">
      <div className="net-subbar">
        {move("First step", 0, <ChevronFirst />)}
        {move("Step back", Math.max(0, index - 1), <ChevronLeft />)}
        {move("Step forward", Math.min(last, index + 1), <ChevronRight />)}
        {move("Last step", last, <ChevronLast />)}
        <span className="aside">
          {Math.min(index, last) + 1} of {moments.length}
        </span>
        {run.story.moments.some(isLine) && (
          <Check isOn={run.showsLines} onChange={(isOn) => showLines(app, isOn)}>
            Lines
          </Check>
        )}
        <span className="spacer" />
        {canRun && (
          <Button look="quiet" disabled={!canSearch || isBusy} onClick={() => runAgain(app)}>
            <RotateCw /> Run again
          </Button>
        )}
        {(!canRun || verdict.kind === "semanticFailure") && (
          <Button look="quiet" onClick={() => downloadTest(app, run)}>
            <Download /> Download test
          </Button>
        )}
      </div>
      {(isStale || (!isTraced && !isBusy && canRun)) && (
        <p className="with-icon race-callout">
          <History />
          <span>
            {isStale
              ? `The adapter or the subject has changed since this run. ${canRun ? "Run it again" : "Download its test"} to see if it still ends so.`
              : "This is a recording. Run it again to check it here."}
          </span>
        </p>
      )}
      <p
        className="with-icon race-callout"
        role="status"
        aria-label="Verdict"
        data-tone={VERDICTS[verdict.kind].tone}
      >
        <VerdictIcon kind={verdict.kind} />
        <span>
          <b>{title}.</b> {message}
        </span>
      </p>
      <Lanes {...run} at={moment?.entryIndex ?? 0} usesThreads={backend.usesThreads} />
      {backend.usesThreads && run.showsLines && <Turns run={run} at={moment?.entryIndex ?? 0} />}
      {moment && !run.showsLines && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll
        <section className="race-foot" aria-label="This step" tabIndex={0}>
          <p className="aside">
            {moment.steps.length > 0
              ? `The net fires ${moment.steps.map(describeStep).join(", ")}.`
              : "The net fires nothing."}
            {moment.observed.length > 0 && ` Seen: ${moment.observed.join(", ")}.`}
          </p>
          <Tokens marking={moment.marking} before={moments[index - 1]?.marking} />
        </section>
      )}
    </section>
  );
}
