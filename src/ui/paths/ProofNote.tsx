import { Fragment, type ReactNode } from "react";
import { describeAssumptions, introduceProof, qualifyReason } from "../../judge/explain";
import type { Proof } from "../../judge/proofs";

/** Why no input can follow a path. */
export function ProofNote({ proof }: { proof: Proof }): ReactNode {
  return (
    <div className="proof">
      {introduceProof(proof)}
      <dl>
        {proof.reasons.map((reason) => (
          <Fragment key={`${reason.kind} ${reason.line} ${reason.text}`}>
            <dt>line {reason.line}</dt>
            <dd>
              <code>{reason.text}</code>
              {qualifyReason(reason)}
            </dd>
          </Fragment>
        ))}
      </dl>
      {describeAssumptions(proof)}
    </div>
  );
}
