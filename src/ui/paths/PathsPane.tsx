import "./paths.css";
import { Ban, CircleCheck, CircleDashed, CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { withSubstitutesBeside } from "../../judge/substitutes";
import { type PathStatus, statusOf, type Verdicts } from "../../judge/verdicts";
import { ALL_PATHS_LIMIT, type Analysis, CRITERIA, type Criterion } from "../../paths/analysis";
import { CRITERION_WORDS } from "../../paths/criteria/names";
import { describeResult, type Path } from "../../paths/path";
import { Empty } from "../controls/Empty";
import { Row } from "../controls/Row";
import { useFocus } from "../state/focus";
import { reveal } from "../state/panes";
import {
  currentWorkspace,
  testsPathOf,
  toggleSelection,
  updateWorkspace,
  useWorkspace,
} from "../state/workspace";
import { ProofNote } from "./ProofNote";

const STATUS_SIGNS: Record<PathStatus, { glyph: ReactNode; meaning?: string }> = {
  followed: { glyph: <CircleCheck /> },
  missed: {
    glyph: <CircleDashed />,
    meaning: "No test follows this path yet. That does not prove that none can.",
  },
  infeasible: { glyph: <Ban />, meaning: "It is proved that no input can follow this path." },
};

/** A long path shows its last conditions, which tell it from its neighbours, until it is chosen. */
const SHOWN_CONDITIONS = 5;

function formatCount(count: bigint): string {
  const digits = count.toString();
  return digits.length <= 15
    ? count.toLocaleString("en")
    : `about ${digits[0]}.${digits[1]} × 10^${digits.length - 1}`;
}

function Summary({
  analysis: { paths, pathCount, complexity },
  criterion,
}: {
  analysis: Analysis;
  criterion: Criterion;
}): ReactNode {
  const isCapped = criterion === "all" && pathCount > ALL_PATHS_LIMIT;
  return (
    <p className="paths-summary">
      <strong title={pathCount.toString()}>
        {isCapped && "The first "}
        {paths.length} of {formatCount(pathCount)} {pathCount === 1n ? "path" : "paths"}
      </strong>
      , complexity {complexity}. {CRITERION_WORDS[criterion].meaning}
    </p>
  );
}

function PathRow({
  path,
  verdicts,
  state,
}: {
  path: Path;
  verdicts: Verdicts | undefined;
  state: "selected" | "related" | undefined;
}): ReactNode {
  const status = verdicts && statusOf(verdicts, path);
  const proof = verdicts?.proofs.get(path.id);
  const hidden =
    state === "selected" || path.conditions.length <= SHOWN_CONDITIONS + 1
      ? 0
      : path.conditions.length - SHOWN_CONDITIONS;
  const pick = (): void => {
    toggleSelection({ kind: "path", id: path.id });
    const follower = verdicts?.followers.get(path.id)?.[0];
    if (follower) reveal(testsPathOf(currentWorkspace()), follower.test.line);
  };
  return (
    <Row state={state}>
      <button
        type="button"
        className="row-pick number"
        aria-label={`Path ${path.id}`}
        aria-pressed={state === "selected"}
        onClick={pick}
      >
        {path.id}
      </button>
      <div className="row-body">
        <div className="path-text">
          {path.substituteFor && (
            <small
              className="substitute"
              title="A test follows this path, and so takes a branch that only unfollowed paths have."
            >
              Substitute for path {path.substituteFor}
            </small>
          )}
          {hidden > 0 && <small>{hidden} earlier conditions, then</small>}
          {path.conditions.slice(hidden).map(({ text, edge }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a path can take the same edge twice
            <code key={`${edge} ${index}`}>{text} </code>
          ))}
          <code className="path-result" data-kind={path.result?.kind}>
            <CornerDownRight aria-label={path.result?.kind === "return" ? "returns" : "and"} />{" "}
            {describeResult(path.result)}
          </code>
          {status && (
            <span className={`path-status ${status}`} title={STATUS_SIGNS[status].meaning}>
              {STATUS_SIGNS[status].glyph} {status}
            </span>
          )}
        </div>
        {proof && <ProofNote proof={proof} />}
      </div>
    </Row>
  );
}

/** An infeasible path is no shortfall, so it is counted apart. */
function Tally({ verdicts }: { verdicts: Verdicts }): ReactNode {
  const { paths, proofs } = verdicts;
  const followed = paths.filter((path) => statusOf(verdicts, path) === "followed").length;
  const open = paths.length - proofs.size;
  return (
    <span className={`badge ${followed === open ? "good" : "caution"}`}>
      {followed} / {open} followed{proofs.size > 0 && `, ${proofs.size} infeasible`}
    </span>
  );
}

export function PathsPane(): ReactNode {
  const { analysis, verdicts, highlight, isBehind } = useFocus();
  const criterion = useWorkspace(({ workspace }) => workspace.criterion);
  const isPathChosen = useWorkspace(({ workspace }) => workspace.selection?.kind === "path");
  const paths = withSubstitutesBeside(verdicts?.paths ?? analysis?.paths ?? []);
  return (
    <section className="pane paths-pane" aria-labelledby="paths-heading">
      <div className="pane-bar">
        <h2 id="paths-heading">Paths</h2>
        <select
          aria-label="Criterion"
          value={criterion}
          onChange={({ target }) =>
            updateWorkspace({ criterion: target.value as Criterion, selection: undefined })
          }
        >
          {CRITERIA.map((each) => (
            <option key={each} value={each}>
              {CRITERION_WORDS[each].name}
            </option>
          ))}
        </select>
        <span className="spacer" />
        {verdicts && <Tally verdicts={verdicts} />}
      </div>
      <div className="scroll" data-behind={isBehind}>
        {analysis ? (
          <Summary analysis={analysis} criterion={criterion} />
        ) : (
          <Empty title="No paths yet">They appear as soon as there is a function.</Empty>
        )}
        <ol className="rows" aria-label="Paths">
          {paths.map((path) => (
            <PathRow
              key={path.id}
              path={path}
              verdicts={verdicts}
              state={!highlight.paths.has(path.id) ? undefined : isPathChosen ? "selected" : "related"}
            />
          ))}
        </ol>
      </div>
    </section>
  );
}
