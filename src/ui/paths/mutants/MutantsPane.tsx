import { withCode } from "../../kit/controls/with-code";
import "./mutants.css";
import { Bug, CircleCheck, Crosshair, Dna } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { describeKill, type MutantVerdict } from "../../../paths/mutation/run";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Empty } from "../../kit/controls/Empty";
import { Term } from "../../kit/controls/Explained";
import { Row } from "../../kit/controls/Row";
import { isBusyAtom } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { select } from "../../workspace/workspace";
import { revealInSource } from "../state/panes";
import { kill, mutate } from "./mutating";
import { missesAtom, pickedMutantAtom, reportAtom, showsSurvivorsAtom, splitChange } from "./state";

function Version({ sign, parts }: { sign: string; parts: [string, string, string] }): ReactNode {
  const Mark = sign === "+" ? "ins" : "del";
  return (
    <span>
      {sign} {parts[0]}
      <Mark>{parts[1]}</Mark>
      {parts[2]}
      {"\n"}
    </span>
  );
}

function MutantRow({ verdict }: { verdict: MutantVerdict }): ReactNode {
  const app = useApp();
  const { mutant, kill: killed, isUnreached } = verdict;
  const isPicked = useValue(pickedMutantAtom, (picked) => picked === mutant.key);
  const miss = useValue(missesAtom, (misses) => misses[mutant.text]);
  const isBusy = useValue(isBusyAtom);
  const canSearch = useValue(restrictionsAtom, ({ hideGenerators }) => !hideGenerators && !killed);
  const handle = useRef<HTMLButtonElement>(null);
  const pick = (isWanted: boolean): void => {
    app.set(pickedMutantAtom, isWanted ? mutant.key : undefined);
    select(app, undefined);
    revealInSource(app, mutant.line);
  };
  const search = (): void => {
    pick(true);
    // The button is gone once the mutant is dead.
    handle.current?.focus();
    void kill(app, [mutant]);
  };
  const state = killed ? "killed" : "survived";
  return (
    <Row state={isPicked ? "selected" : undefined}>
      <span className={`outcome ${state}`}>{killed ? <CircleCheck /> : <Bug />}</span>
      <div className="row-body">
        <div className="test-line">
          <button
            ref={handle}
            type="button"
            className="row-pick mutant-title"
            aria-pressed={isPicked}
            onClick={() => pick(!isPicked)}
          >
            Line {mutant.line}: {withCode(mutant.description)}
          </button>{" "}
          <span className="aside">
            <span className={`outcome ${state}`}>{state}</span>
            {killed ? `: ${describeKill(killed)}` : isUnreached && ": no test runs this line"}
          </span>
        </div>
        {isPicked && (
          <pre className="explanation mutant-diff">
            <Version sign="−" parts={splitChange(mutant.before, mutant.margins)} />
            <Version sign="+" parts={splitChange(mutant.after, mutant.margins)} />
          </pre>
        )}
        {!killed && miss && <p className="test-remark">{miss}</p>}
      </div>
      {canSearch && (
        <span className="row-action">
          <Button
            look="quiet"
            title="Search for an input that tells it from the original, and add a test"
            disabled={isBusy}
            onClick={search}
          >
            <Crosshair /> Kill it
          </Button>
        </span>
      )}
    </Row>
  );
}

const MUTANT =
  "A mutant is your function with one small change. It is killed if a test fails on it. One that survives shows a mistake that the tests would miss.";

function scoreOf(verdicts: MutantVerdict[], total: number): string {
  const killed = verdicts.filter((each) => each.kill).length;
  const untried = total - verdicts.length;
  return `${killed} of ${total} killed${untried > 0 ? `, ${untried} not yet run` : ""}`;
}

export function MutantsPane(): ReactNode {
  const app = useApp();
  const { value: report, isStale = false } = useValue(reportAtom);
  const showsSurvivors = useValue(showsSurvivorsAtom);
  const isBusy = useValue(isBusyAtom);
  const canSearch = useValue(restrictionsAtom, ({ hideGenerators }) => !hideGenerators);
  // A mutant that the last run killed stays among the survivors, so that the user sees it change.
  const rank = (each: MutantVerdict): number =>
    Number(each.kill !== undefined && !report?.lastSurvivors.includes(each.mutant.key));
  const verdicts = report?.verdicts.toSorted((a, b) => rank(a) - rank(b)) ?? [];
  const survivors = verdicts.filter((each) => !each.kill).map(({ mutant }) => mutant);
  return (
    <>
      <div className="tool-row">
        <Button disabled={isBusy} onClick={() => mutate(app)}>
          <Dna /> Run mutants
        </Button>
        <output className="mutation-score" aria-label="Mutation score" aria-busy={isBusy}>
          {report && scoreOf(verdicts, report.total)}
        </output>
        {report && <Term meaning={MUTANT}>What is this?</Term>}
        {isStale && !isBusy && <span className="badge caution">Stale: run them again</span>}
        <span className="spacer" />
        {survivors.length > 0 && (
          <Check
            isOn={showsSurvivors}
            onChange={(isOn) => {
              app.set(showsSurvivorsAtom, isOn);
              app.set(pickedMutantAtom, undefined);
            }}
          >
            In the source
          </Check>
        )}
        {survivors.length > 1 && canSearch && (
          <Button disabled={isBusy} onClick={() => kill(app, survivors)}>
            <Crosshair /> Kill all
          </Button>
        )}
      </div>
      <div className="scroll" data-behind={isStale && !isBusy}>
        {!report && (
          <Empty title="Would the tests notice a bug?">
            A mutant is the function with one small change. It is killed if a test then fails, and survives if
            none does.
          </Empty>
        )}
        {report?.total === 0 && (
          <Empty title="No mutants">
            This function has no operator, constant or statement to change. Choose another.
          </Empty>
        )}
        <ul aria-label="Mutants">
          {verdicts.map((verdict) => (
            <MutantRow key={verdict.mutant.key} verdict={verdict} />
          ))}
        </ul>
      </div>
    </>
  );
}
