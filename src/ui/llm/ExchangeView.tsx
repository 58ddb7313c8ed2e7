import "./prompts.css";
import { CircleCheck, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { Exchange, PromptSpan } from "../../llm/exchange";
import { CONTEXT_PARTS } from "../../paths/context";
import { Button } from "../kit/controls/Button";
import { CopyButton } from "../kit/controls/CopyButton";
import { numberOfPart } from "./context-parts";

/** The parts' labels come from the style sheet, so that selecting the text gives exactly the prompt. */
function MarkedPrompt({ prompt, marks }: Exchange): ReactNode {
  const runs = marks
    .filter(({ part }, index) => part !== marks[index - 1]?.part)
    .map((first) => ({ ...first, end: marks.findLast(({ part }) => part === first.part)?.end ?? first.end }));
  // A part is a block, so it takes the line break after it.
  const pieces = runs.flatMap(({ part, start, end }, index) => [
    prompt.slice((runs[index - 1]?.end ?? -1) + 1, start),
    <mark key={start} className={`part-${numberOfPart(part)}`} data-label={`${numberOfPart(part)}. ${part}`}>
      {prompt.slice(start, end + 1)}
    </mark>,
  ]);
  return (
    <pre className="prompt">
      {pieces}
      {prompt.slice((runs.at(-1)?.end ?? -1) + 1)}
    </pre>
  );
}

function Legend({ marks, onShow }: { marks: PromptSpan[]; onShow?: (mark: PromptSpan) => void }): ReactNode {
  return (
    <ul className="context-parts" aria-label="Parts of the context">
      {CONTEXT_PARTS.map((part, index) => {
        const mark = marks.find((each) => each.part === part);
        const label = `${index + 1}. ${part}`;
        return (
          <li key={part} className={mark && `part-${index + 1}`}>
            {mark && onShow ? (
              <button type="button" title="Show it in the source" onClick={() => onShow(mark)}>
                {label}
              </button>
            ) : (
              `${label}${mark ? "" : ": none"}`
            )}
          </li>
        );
      })}
    </ul>
  );
}

function Reply({ reply, reasoning, tokens, changes, tests }: Exchange): ReactNode {
  return (
    <>
      <div className="exchange-bar">
        <h3>Reply</h3>
        {tokens && tokens.input > 0 && (
          <span className="aside">
            {tokens.isEstimate && "about "}
            {tokens.input} tokens in, {tokens.output} out
          </span>
        )}
      </div>
      {reasoning && (
        <details open={!reply}>
          <summary>Reasoning</summary>
          <pre>{reasoning}</pre>
        </details>
      )}
      <pre className="reply">{reply || (tokens ? "(empty)" : "…")}</pre>
      {changes.length > 0 && <h3>What Pathwise changed</h3>}
      {changes.map(({ note, code }) => (
        <div key={note + code} className="change">
          {note}
          {code && <pre>{code}</pre>}
        </div>
      ))}
      {tests.some(({ code }) => code) && (
        <h3>{tests.length > 1 ? "The tests as they were" : "The test as it was"} run</h3>
      )}
      {tests.map(({ code }) => code && <pre key={code}>{code}</pre>)}
    </>
  );
}

interface ExchangeProps {
  exchange: Exchange;
  onShow?: (mark: PromptSpan) => void;
  remark?: string;
  /** What goes between the heading and the prompt. */
  children?: ReactNode;
}

/** One prompt, its raw reply, and all that became of it. Every piece is shown as text. */
export function ExchangeView({ exchange, onShow, remark, children }: ExchangeProps): ReactNode {
  const { title, prompt, marks, reply, reasoning, tokens, tests } = exchange;
  return (
    <article className="exchange">
      <div className="exchange-bar">
        <h3>Prompt for {title.toLowerCase()}</h3>
        {remark && <span className="aside spacer">{remark}</span>}
        <CopyButton text={prompt} noun="prompt" isNamed />
      </div>
      {tests.map(({ code, verdict, isGood }) => (
        <p key={code} className="with-icon verdict" data-tone={isGood ? "good" : "bad"}>
          {isGood ? <CircleCheck /> : <CircleX />}
          <span>
            {tests.length > 1 && <code>{code.match(/(?:def|class) (\w+)/)?.[1]}: </code>}
            {verdict}
          </span>
        </p>
      ))}
      {children}
      <div className="exchange-sides">
        <div className="stack">
          {marks.length > 0 && <Legend marks={marks} onShow={onShow} />}
          <MarkedPrompt {...exchange} />
        </div>
        {(reply || reasoning || tokens) && (
          <div className="stack">
            <Reply {...exchange} />
          </div>
        )}
      </div>
    </article>
  );
}

interface PickerProps {
  exchanges: Exchange[];
  chosen: Exchange;
  onChoose: (exchange: Exchange) => void;
}

export function ExchangePicker({ exchanges, chosen, onChoose }: PickerProps): ReactNode {
  return (
    <ul className="exchange-picker" aria-label="Prompts">
      {exchanges.map((exchange) => {
        const { title, tests } = exchange;
        const isGood = tests.every((test) => test.isGood);
        return (
          <li key={title}>
            <Button aria-pressed={exchange === chosen} onClick={() => onChoose(exchange)}>
              {tests.length > 0 && (
                <span
                  data-tone={isGood ? "good" : "bad"}
                  role="img"
                  aria-label={isGood ? "Right:" : "Wrong:"}
                >
                  {isGood ? <CircleCheck /> : <CircleX />}
                </span>
              )}
              {title}
            </Button>
          </li>
        );
      })}
    </ul>
  );
}
