import { Ban, CircleCheck, CircleDashed, CircleHelp, Redo2 } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { Proof } from "../../../paths/proof/proofs";
import { casesOf, describeAssumptions, qualifyReason } from "../../../paths/run/explain";

export const STATUSES = {
  followed: { glyph: <CircleCheck />, meaning: "A test went exactly this way." },
  met: { glyph: <CircleCheck />, meaning: "A test did this." },
  "side trip": {
    glyph: <Redo2 />,
    meaning:
      "A test takes its edges in order, but leaves it between them. That counts only if no direct tour can exist.",
  },
  missed: { glyph: <CircleDashed />, meaning: "No test does this yet. Some input may: nothing is proved." },
  unknown: { glyph: <CircleHelp />, meaning: "A test may do this, in a call that could not be judged." },
  infeasible: { glyph: <Ban />, meaning: "It is proved that no input can do this, so it needs no test." },
};

export type StatusWord = keyof typeof STATUSES;

export function Status({ word }: { word: StatusWord }): ReactNode {
  return (
    <span className={`path-status ${word.replace(" ", "-")}`} title={STATUSES[word].meaning}>
      {STATUSES[word].glyph} {word}
    </span>
  );
}

/** Tests' docstrings, prompts and JSON keep the condition's own text, by which a stored test finds its path. */
function inPlainWords(condition: string): string {
  const [, items, ending] = condition.match(/^(.*) has (an item|no more items)$/s) ?? [];
  const over = items?.replace(/^(?:range\(len\((\w+)\)\)|enumerate\((\w+)\))$/, "$1$2");
  return over ? `the loop over ${over} ${ending === "an item" ? "runs" : "ends"}` : condition;
}

/** A long route shows its last conditions, which tell it from its neighbours, until it is chosen. */
const SHOWN_CONDITIONS = 5;

export function Conditions({ texts, isWhole }: { texts: string[]; isWhole: boolean }): ReactNode {
  const hidden = isWhole || texts.length <= SHOWN_CONDITIONS + 1 ? 0 : texts.length - SHOWN_CONDITIONS;
  return (
    <>
      {hidden > 0 && <small>{hidden} earlier conditions, then</small>}
      {texts.slice(hidden).map((text, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a route can take the same edge twice
        <code key={index}>{inPlainWords(text)} </code>
      ))}
    </>
  );
}

/** Why no input can follow a path, or meet a requirement. */
export function ProofNote({ proof }: { proof: Proof }): ReactNode {
  return (
    <div className="proof">
      No input can do this.{" "}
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
