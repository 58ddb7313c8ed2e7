import { Fragment, type ReactNode } from "react";
import type { Proof } from "../../../paths/proof/proofs";
import { casesOf, describeAssumptions, qualifyReason } from "../../../paths/run/explain";

/** Why no input can follow a path, or meet a requirement. */
export function ProofNote({ proof }: { proof: Proof }): ReactNode {
  return (
    <div className="proof">
      {casesOf(proof).map(({ lead, reasons }) => (
        <Fragment key={JSON.stringify(reasons)}>
          {lead}
          <dl>
            {reasons.map((reason) => (
              <Fragment key={`${reason.kind} ${reason.line} ${reason.text}`}>
                <dt>line {reason.line}</dt>
                <dd>
                  <code>{reason.text}</code>
                  {qualifyReason(reason)}
                </dd>
              </Fragment>
            ))}
          </dl>
        </Fragment>
      ))}
      {describeAssumptions(proof)}
    </div>
  );
}
