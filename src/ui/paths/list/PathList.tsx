import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Graph } from "../../../paths/graph/types";
import { describeResult, type Path } from "../../../paths/path";
import { spellNodes } from "../../../paths/requirements/describe";
import { describeUnknown, listNumbers } from "../../../paths/run/explain";
import { isOfTestFile } from "../../../paths/run/suite";
import { statusOf, unjudgedFor, type Verdicts } from "../../../paths/run/verdicts";
import { useApp, useValue } from "../../kit/app";
import { RowNumber } from "../../kit/controls/Button";
import { Row } from "../../kit/controls/Row";
import { toggleSelection } from "../../workspace/workspace";
import { highlightAtom, selectionAtom } from "../state/focus";
import { revealInTests } from "../state/panes";
import { Conditions, ProofNote, STATUSES, Status } from "./row-parts";

interface PathRowProps {
  graph: Graph;
  path: Path;
  verdicts?: Verdicts;
}

function PathRow({ graph, path, verdicts }: PathRowProps): ReactNode {
  const app = useApp();
  const isLit = useValue(highlightAtom, ({ paths }) => paths.has(path.id));
  const isSelected = useValue(selectionAtom, (selection) => selection?.kind === "path") && isLit;
  const isRelated = isLit && (graph.names || !path.tours);
  const proof = verdicts?.proofs.get(path.id);
  const status = verdicts && statusOf(verdicts, path);
  const pick = (): void => {
    toggleSelection(app, { kind: "path", id: path.id });
    const follower = verdicts?.followers.get(path.id)?.[0];
    if (follower && isOfTestFile(follower.test)) revealInTests(app, follower.test.line);
  };
  return (
    <Row state={isSelected ? "selected" : isRelated ? "related" : undefined}>
      <RowNumber noun="Path" aria-pressed={isSelected} onClick={pick}>
        {path.id}
      </RowNumber>
      <div className="row-body">
        {(graph.names || path.tours) && <span className="route-title">{spellNodes(graph, path.nodes)}</span>}
        {path.tours && <small>For {listNumbers(path.tours)}</small>}
        {!graph.names && (
          <div className="path-text">
            {path.substituteFor && (
              <small
                className="substitute"
                title="A test follows this path, and so takes a branch that only unfollowed paths have."
              >
                Substitute for path {path.substituteFor}
              </small>
            )}
            <Conditions texts={path.conditions.map(({ text }) => text)} isWhole={isSelected} />
            <code className="path-result" data-kind={path.result?.kind}>
              <CornerDownRight aria-label={path.result?.kind === "return" ? "returns" : "and"} />{" "}
              {describeResult(path.result)}
            </code>
            {status && <Status word={status} />}
          </div>
        )}
        {isSelected && !graph.names && !path.tours && <small>Nodes {spellNodes(graph, path.nodes)}</small>}
        {verdicts && status === "unknown" && <small>{describeUnknown(unjudgedFor(verdicts, path))}</small>}
        {status === "missed" && <small>{STATUSES.missed.meaning}</small>}
        {proof && <ProofNote proof={proof} />}
      </div>
    </Row>
  );
}

export function PathList({ paths, ...rest }: Omit<PathRowProps, "path"> & { paths: Path[] }): ReactNode {
  return (
    <ol aria-label="Paths">
      {paths.map((path) => (
        <PathRow key={path.id} path={path} {...rest} />
      ))}
    </ol>
  );
}
