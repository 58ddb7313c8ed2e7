import type { ReactNode } from "react";
import type { GraphAnalysis } from "../../../paths/analysis";
import { explainRequirement } from "../../../paths/requirements/describe";
import type { Requirement } from "../../../paths/requirements/types";
import { describeMeeting } from "../../../paths/run/explain";
import type { RequirementVerdict } from "../../../paths/run/requirements";
import { useApp, useValue } from "../../kit/app";
import { RowNumber } from "../../kit/controls/Button";
import { Row } from "../../kit/controls/Row";
import { toggleSelection } from "../../workspace/workspace";
import { focusAtom, highlightAtom, selectionAtom } from "../state/focus";
import { revealInTests } from "../state/panes";
import { Conditions } from "./Conditions";
import { ProofNote } from "./ProofNote";
import { Status, type StatusWord } from "./Status";

function wordFor({ status, sideTripsBy }: RequirementVerdict): StatusWord {
  return status === "missed" && sideTripsBy.length > 0 ? "side trip" : status;
}

export function useChosenRequirement(): number | undefined {
  return useValue(selectionAtom, (chosen) => (chosen?.kind === "requirement" ? chosen.id : undefined));
}

interface RequirementRowProps {
  analysis: GraphAnalysis;
  requirement: Requirement;
  children?: ReactNode;
}

export function RequirementRow({ analysis, requirement, children }: RequirementRowProps): ReactNode {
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
    if (first) revealInTests(app, first.test.line);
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
            {requirement.demand.kind === "flow" && code.length > 0 && ", where"}
          </span>
          {verdict && <Status word={wordFor(verdict)} />}
        </div>
        <div className="path-text">
          <Conditions texts={code} isWhole={isChosen} />
        </div>
        {children}
        {meeting && (
          <small className="meeting" data-whole={isChosen}>
            {meeting}
          </small>
        )}
        {verdict?.proofs.slice(0, isChosen ? undefined : 1).map((proof) => (
          <ProofNote key={proof.route} proof={proof} />
        ))}
      </div>
    </Row>
  );
}
