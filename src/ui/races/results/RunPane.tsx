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
import type { JudgedRun } from "../../../races/search/types";
import type { Recording } from "../../../workspace/races-schema";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/IconButton";
import { isBusyAtom } from "../../workspace/jobs";
import { runAgain } from "../state/searching";
import { useWatched } from "../state/seen";
import { setupAtom } from "../state/setup";
import { type ShownRun, seekMark } from "../state/shown";
import { Tokens } from "../Tokens";
import { culpritOf, LAYER_NAMES } from "../wording";
import { downloadTest } from "./download";
import { Lanes } from "./Lanes";
import { useCanSearch } from "./SearchBar";
import { VERDICTS, VerdictIcon } from "./VerdictIcon";

function VerdictNote({ verdict, trace }: Pick<JudgedRun, "verdict" | "trace">): ReactNode {
  const [title, message] =
    verdict.kind === "semanticFailure"
      ? [LAYER_NAMES[verdict.layer], verdict.message]
      : verdict.kind === "concretizationError"
        ? [`The ${culpritOf(trace)}'s fault, and not the subject's`, verdict.message]
        : [
            "Pass",
            verdict.unspecified === undefined
              ? "A firing order of the net gives all that this run showed."
              : `It was judged only up to ${verdict.obstacle}.`,
          ];
  return (
    <p className="race-callout" role="status" aria-label="Verdict" data-tone={VERDICTS[verdict.kind].tone}>
      <VerdictIcon kind={verdict.kind} />
      <span>
        <b>{title}.</b> {message}
      </span>
    </p>
  );
}

export function RunPane({ run, recording }: { run: ShownRun; recording: Recording }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const canRun = useCanSearch() && !isBusy;
  const isStale = useValue(setupAtom, ({ revision }) => revision !== recording.revision);
  const isRust = useValue(setupAtom, ({ language }) => language === "rust");
  const isWatched = useWatched() !== undefined;
  const { moments } = run;
  const last = moments.length - 1;
  const index = Math.max(
    0,
    moments.findLastIndex(({ mark }) => mark <= recording.mark),
  );
  const moment = moments[index];
  // Another tab may have moved the net since.
  useEffect(() => seekMark(app, app.get(setupAtom).races.shown?.recording?.mark ?? 0), []);
  const move = (label: string, to: number, icon: ReactNode): ReactNode => (
    <IconButton
      label={label}
      aria-disabled={to === index}
      onClick={() => seekMark(app, moments[to]?.mark ?? 0)}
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
        <span className="spacer" />
        {!isRust && (
          <button type="button" className="button quiet" disabled={!canRun} onClick={() => runAgain(app)}>
            <RotateCw /> Run again
          </button>
        )}
        {(isRust || run.verdict.kind === "semanticFailure") && (
          <button type="button" className="button quiet" onClick={() => downloadTest(app, run)}>
            <Download /> Download test
          </button>
        )}
      </div>
      {(isStale || (!isWatched && !isBusy && !isRust)) && (
        <p className="race-callout">
          <History />
          <span>
            {isStale
              ? `The adapter or the subject has changed since this run. ${isRust ? "Download its test" : "Run it again"} to see if it still ends so.`
              : "This is a recording. Run it again to check it here, and to follow the subject's lines."}
          </span>
        </p>
      )}
      <VerdictNote verdict={run.verdict} trace={run.trace} />
      <Lanes {...run} mark={moment?.mark ?? 0} />
      {moment && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll
        <section className="race-foot" aria-label="This step" tabIndex={0}>
          <p className="aside">
            {moment.steps.length > 0
              ? `The net fires ${moment.steps.map(describeStep).join(", ")}.`
              : "The net fires nothing."}
            {moment.sights.length > 0 && ` Seen: ${moment.sights.join(", ")}.`}
          </p>
          <Tokens marking={moment.marking} before={moments[index - 1]?.marking} />
        </section>
      )}
    </section>
  );
}
