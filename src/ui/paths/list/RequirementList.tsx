import { type ReactNode, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import type { GraphAnalysis } from "../../../paths/analysis";
import { isLogic } from "../../../paths/criteria/names";
import { explainRequirement } from "../../../paths/requirements/describe";
import { decisionsOf } from "../../../paths/requirements/list";
import { spellFormula, truthTableOf } from "../../../paths/requirements/mcdc";
import type { Decision, Requirement } from "../../../paths/requirements/types";
import { describeMeeting } from "../../../paths/run/explain";
import type { RequirementVerdict } from "../../../paths/run/requirements";
import { isOfTestFile } from "../../../paths/run/suite";
import { useApp, useValue } from "../../kit/app";
import { RowNumber } from "../../kit/controls/Button";
import { Row } from "../../kit/controls/Row";
import { toggleSelection } from "../../workspace/workspace";
import { focusAtom, highlightAtom, selectionAtom } from "../state/focus";
import { revealInTests } from "../state/panes";
import { PathList } from "./PathList";
import { Conditions, ProofNote, Status, type StatusWord } from "./row-parts";
import { Pairs, TruthTable } from "./TruthTable";

const PAGE = 100;

/** The first items, a page more at each press. One that is chosen is always among them. */
function usePaged<T>(items: T[], chosen = 0): { page: T[]; more: ReactNode } {
  const [wanted, setWanted] = useState(PAGE);
  const length = Math.max(wanted, chosen);
  const left = items.length - length;
  const more = left > 0 && (
    <button type="button" className="button show-more" onClick={() => setWanted(length + PAGE)}>
      Show {Math.min(PAGE, left)} more of {left.toLocaleString("en")}
    </button>
  );
  return { page: items.slice(0, length), more };
}

function wordFor({ status, sideTripsBy }: RequirementVerdict): StatusWord {
  return status === "missed" && sideTripsBy.length > 0 ? "side trip" : status;
}

function useChosenRequirement(): number | undefined {
  return useValue(selectionAtom, (chosen) => (chosen?.kind === "requirement" ? chosen.id : undefined));
}

interface RequirementRowProps {
  analysis: GraphAnalysis;
  requirement: Requirement;
  children?: ReactNode;
}

function RequirementRow({ analysis, requirement, children }: RequirementRowProps): ReactNode {
  const app = useApp();
  const { id } = requirement;
  const verdicts = useValue(focusAtom, (focus) => focus.verdicts);
  const isLit = useValue(highlightAtom, (highlight) => highlight.requirements.has(id));
  const isChosen = useChosenRequirement() === id;
  const verdict = verdicts?.requirements?.[id - 1];
  const meeting = verdict && describeMeeting(verdict);
  const { title, code } = explainRequirement(analysis, requirement);
  const pick = (): void => {
    toggleSelection(app, { kind: "requirement", id });
    const first = verdicts?.tests.find(({ test }) => test.name === verdict?.metBy[0]);
    if (first && isOfTestFile(first.test)) revealInTests(app, first.test.line);
  };
  return (
    <Row state={isChosen ? "selected" : isLit ? "related" : undefined}>
      <RowNumber noun="Requirement" aria-pressed={isChosen} onClick={pick}>
        {id}
      </RowNumber>
      <div className="row-body">
        <div className="requirement-head">
          <span className="route-title">
            {title}
            {requirement.detail.kind === "flow" && code.length > 0 && ", where"}
          </span>
          {verdict && <Status word={wordFor(verdict)} />}
        </div>
        <div className="path-text">
          <Conditions texts={code} isWhole={isChosen} />
        </div>
        {children}
        {meeting && <small className={isChosen ? "meeting" : "clipped"}>{meeting}</small>}
        {verdict?.proofs.slice(0, isChosen ? undefined : 1).map((proof) => (
          <ProofNote key={proof.route} proof={proof} />
        ))}
      </div>
    </Row>
  );
}

interface ListProps {
  analysis: GraphAnalysis;
  requirements: Requirement[];
}

function asksForPairs({ criterion }: GraphAnalysis): boolean {
  return criterion === "mcdc" || criterion === "racc";
}

function DecisionBlock({ analysis, decision, requirements }: ListProps & { decision: Decision }): ReactNode {
  const table = useMemo(() => truthTableOf(decision), [decision]);
  const targets = useValue(focusAtom, ({ verdicts }) => verdicts?.targets);
  const chosen = useChosenRequirement();
  const isCompound = decision.clauses.length > 1;
  const hasPairs = isCompound && asksForPairs(analysis);
  const clause = hasPairs ? requirements.findIndex(({ id }) => id === chosen) : -1;
  return (
    <div className="decision">
      <h3>
        Line {decision.line} {isCompound && <code>{spellFormula(decision.formula)}</code>}
      </h3>
      <ol aria-label={`Requirements of line ${decision.line}`}>
        {requirements.map((requirement, index) => (
          <RequirementRow key={requirement.id} analysis={analysis} requirement={requirement}>
            {hasPairs && <Pairs table={table} clause={index} targets={targets} isWhole={index === clause} />}
          </RequirementRow>
        ))}
      </ol>
      {isCompound && <TruthTable decision={decision} table={table} targets={targets} chosen={clause} />}
    </div>
  );
}

function Decisions({ analysis, requirements }: ListProps): ReactNode {
  const decisions = decisionsOf(requirements);
  return (
    <>
      {decisions.map((decision) => (
        <DecisionBlock
          key={decision.key}
          analysis={analysis}
          decision={decision}
          requirements={requirements.filter(
            ({ detail }) => detail.kind === "logic" && detail.decision === decision,
          )}
        />
      ))}
      {decisions.some(({ clauses }) => clauses.length > 1) && (
        <p className="paths-summary">
          {asksForPairs(analysis) && "This is unique-cause MC/DC. "}Python skips a condition in brackets, so
          one test counts for each value that it could have had.
        </p>
      )}
    </>
  );
}

function TestPaths({ analysis: { graph, paths } }: { analysis: GraphAnalysis }): ReactNode {
  const chosen = useValue(selectionAtom, (selection) => (selection?.kind === "path" ? selection.id : 0));
  const [isOpen, setOpen] = useState(graph.names !== undefined || chosen > 0);
  const { page, more } = usePaged(paths, chosen);
  return (
    <details
      className="test-paths"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{counted(paths.length, "test path")} that would meet them</summary>
      {!graph.names && (
        <p className="paths-summary">
          They come from the graph alone. Some may be infeasible, and others do as well.
        </p>
      )}
      <PathList graph={graph} paths={isOpen ? page : []} />
      {more}
    </details>
  );
}

/** `requirements` are those that may be seen. */
export function RequirementList({ analysis, requirements }: ListProps): ReactNode {
  const { page, more } = usePaged(requirements, useChosenRequirement());
  const isAllShown = requirements.length > 0 && requirements.length === analysis.requirements.length;
  return (
    <>
      {isLogic(analysis.criterion) ? (
        <Decisions analysis={analysis} requirements={page} />
      ) : (
        <ol aria-label="Requirements">
          {page.map((requirement) => (
            <RequirementRow key={requirement.id} analysis={analysis} requirement={requirement} />
          ))}
        </ol>
      )}
      {more}
      {isAllShown && !isLogic(analysis.criterion) && <TestPaths analysis={analysis} />}
    </>
  );
}
