import "./bugs.css";
import { Bug, CircleCheck, CircleHelp, FilePlus, Footprints, GitCompare, TriangleAlert } from "lucide-react";
import type { FormEvent, ReactNode } from "react";
import type { Analysis } from "../../../paths/analysis";
import { describeVerdict } from "../../../paths/bugs/words";
import { parameterNames } from "../../../paths/contract";
import type { Counterexample } from "../../../runtime/protocol";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Empty } from "../../kit/controls/Empty";
import { Term } from "../../kit/controls/Explained";
import { Row } from "../../kit/controls/Row";
import { Select } from "../../kit/controls/Select";
import { AS_CODE, withCode } from "../../kit/controls/with-code";
import { isBusyAtom } from "../../workspace/jobs";
import { focusAtom, termsAtom } from "../state/focus";
import { baselineAtom, setTerms } from "../state/terms";
import { addFailingTest, compare, pickBug, searchForBugs, stepThroughBug } from "./searching";
import { type BugReport, bugReportAtom, pickedBugAtom, resultsOnlyAtom, rivalsAtom } from "./state";

const BASELINE = "";

function TermsForm({ analysis: { focal, contract } }: { analysis: Analysis }): ReactNode {
  const app = useApp();
  const { assume, ensure } = useValue(termsAtom);
  const example = parameterNames(focal).find((name) => name !== "self" && name !== "cls");
  const written = [...contract.assume, ...contract.ensure].filter(({ line }) => line !== null).length;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void searchForBugs(app);
  };
  return (
    <form className="tool-row" aria-label="Assumptions" onSubmit={submit}>
      <div className="term">
        <Term meaning="A Python expression that is true of valid arguments. No other input is tried, by Find bugs or by Generate tests.">
          Assume
        </Term>
        <input
          aria-label="Assume"
          {...AS_CODE}
          value={assume}
          placeholder={example && `such as ${example} is not None`}
          onChange={({ target }) => setTerms(app, { assume: target.value })}
        />
      </div>
      <div className="term">
        <Term meaning="A Python expression over the arguments and result that must be true after each call. Find bugs looks for an input that breaks it.">
          Ensure
        </Term>
        <input
          aria-label="Ensure"
          {...AS_CODE}
          value={ensure}
          placeholder="such as result >= 0"
          onChange={({ target }) => setTerms(app, { ensure: target.value })}
        />
      </div>
      {written > 0 && <span className="aside">and {written} from the docstring</span>}
      <input type="submit" hidden />
    </form>
  );
}

function CompareForm({ analysis: { module, focal } }: { analysis: Analysis }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const resultsOnly = useValue(resultsOnlyAtom);
  const hasBaseline = useValue(baselineAtom, (text) => text !== undefined);
  const chosen = useValue(rivalsAtom, (rivals) => rivals[focal.name]);
  const arity = parameterNames(focal).length;
  const others = module.functions
    .filter((each) => each !== focal && !each.nested && parameterNames(each).length <= arity)
    .map(({ name }) => name);
  const options = hasBaseline ? [BASELINE, ...others] : [...others, BASELINE];
  const rival = options.find((each) => each === chosen) ?? options[0];
  return (
    <div className="tool-row">
      <Button disabled={isBusy} onClick={() => compare(app, rival || undefined)}>
        <GitCompare /> Compare
      </Button>
      <Select
        label="with"
        isInline
        aria-label="Compare with"
        options={options}
        labelOf={(name) => name || "the code at the last Generate"}
        value={rival}
        onChange={(name) => app.update(rivalsAtom, { [focal.name]: name })}
      />
      <Check isOn={resultsOnly} onChange={(isOn) => app.set(resultsOnlyAtom, isOn)}>
        Results only
      </Check>
    </div>
  );
}

function CounterexampleRow({
  found,
  index,
  report,
  isStale,
}: {
  found: Counterexample;
  index: number;
  report: BugReport;
  isStale: boolean;
}): ReactNode {
  const app = useApp();
  const isPicked = useValue(pickedBugAtom, (picked) => picked === index && !isStale);
  const isBusy = useValue(isBusyAtom);
  const { message, setUp, call, expected, got, line, test, demonstration } = found;
  const { versions } = report;
  return (
    <Row state={isPicked ? "selected" : undefined}>
      <span className="outcome">
        <Bug />
      </span>
      <div className="row-body">
        <button
          type="button"
          className="row-pick bug-title"
          aria-pressed={isPicked}
          onClick={() => pickBug(app, isPicked ? undefined : index, line)}
        >
          {withCode(message)}
        </button>
        <pre className="explanation">{[...setUp, call].join("\n")}</pre>
        <dl className="bug-values">
          <dt>{versions?.old.title ?? "Expected"}</dt>
          <dd>{expected}</dd>
          <dt>{versions?.new.title ?? "Got"}</dt>
          <dd>{got}</dd>
        </dl>
      </div>
      <span className="row-action bug-actions">
        {demonstration && (
          <Button look="quiet" disabled={isBusy} onClick={() => stepThroughBug(app, found)}>
            <Footprints /> Step through
          </Button>
        )}
        {test && (
          <Button
            look="quiet"
            disabled={isBusy}
            title="It fails until the code is mended"
            onClick={() => addFailingTest(app, found)}
          >
            <FilePlus /> Add a test
          </Button>
        )}
      </span>
    </Row>
  );
}

function Verdict({ report }: { report: BugReport }): ReactNode {
  const { obstacle, verdict, versions } = report;
  return (
    <p className="callout" data-tone={obstacle ? "caution" : verdict === "proved" ? "good" : undefined}>
      {obstacle ? <TriangleAlert /> : verdict === "proved" ? <CircleCheck /> : <CircleHelp />}
      <span>{withCode(describeVerdict(report, versions ? "comparison" : "bugs"))}</span>
    </p>
  );
}

export function BugsPane(): ReactNode {
  const analysis = useValue(focusAtom, (focus) => focus.analysis);
  const { value: report, isStale = false } = useValue(bugReportAtom);
  const isBusy = useValue(isBusyAtom);
  if (!analysis) return <Empty title="No function to search">Paste or type a def into the source.</Empty>;
  return (
    <div className="scroll">
      <div className="bug-forms">
        <TermsForm analysis={analysis} />
        <CompareForm analysis={analysis} />
      </div>
      {!report && (
        <Empty title="Is there an input that breaks it?">
          Find bugs searches for a crash, a failing assert, a wrong doctest, a broken Ensure and an endless
          loop. Compare searches for an input on which two versions differ.
        </Empty>
      )}
      {isStale && !isBusy && (
        <p className="bug-notes">
          <span className="badge caution">
            Stale: the code or its assumptions have changed. Search again.
          </span>
        </p>
      )}
      <div data-behind={isStale || isBusy}>
        <ul aria-label="Counterexamples">
          {report?.counterexamples.map((found, index) => (
            <CounterexampleRow key={found.message + found.call} {...{ found, index, report, isStale }} />
          ))}
        </ul>
        <output className="bug-notes" aria-label="Verdict">
          {report?.counterexamples.length === 0 && <Verdict report={report} />}
          {report?.notes.map((note) => (
            <p key={note} className="aside">
              {withCode(note)}
            </p>
          ))}
        </output>
      </div>
    </div>
  );
}
