import "./llm.css";
import { ArrowLeft, Sparkles, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { describeUsage, NO_USAGE, withReply } from "../../../llm/meter";
import type { Exchange } from "../../../llm/records";
import { unanswered } from "../../../llm/repair-loop";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/IconButton";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { isLlmReady } from "../../llm/llm";
import { PasteBox } from "../../llm/PasteBox";
import { isBusyAtom, stop } from "../../workspace/jobs";

interface AttemptsProps {
  label: string;
  /** The first one. */
  prompt: string;
  exchanges: Exchange[] | undefined;
  /** Without replies, the LLM in Settings is asked. */
  onStart: (replies?: string[]) => void;
  back: { label: string; onClick: () => void };
  /** What to do with the last attempt. */
  children?: ReactNode;
}

/** A repair loop: each prompt, its reply, and why that was refused. Nothing is sent before a click. */
export function Attempts({
  label,
  prompt,
  exchanges: sent,
  onStart,
  back,
  children,
}: AttemptsProps): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const [picked, setPicked] = useState<string>();
  const exchanges = sent ?? [unanswered(prompt)];
  const chosen = (exchanges.find(({ title }) => title === picked) ?? exchanges.at(-1)) as Exchange;
  const at = exchanges.indexOf(chosen);
  const next = exchanges[at + 1];
  const usage = exchanges.reduce(
    (sum, { tokens }) => (tokens?.input ? withReply(sum, tokens) : sum),
    NO_USAGE,
  );
  const ask = (): void => {
    setPicked(undefined);
    if (isLlmReady(app, "With no key, copy the prompt into any chat, and paste its reply back.")) onStart();
  };
  const use = (reply: string): void => {
    setPicked(chosen.title);
    onStart([...exchanges.slice(0, at).map((each) => each.reply), reply]);
  };
  return (
    <section className="scroll race-attempts" aria-label={label}>
      <div className="prompts-bar">
        <IconButton {...back}>
          <ArrowLeft />
        </IconButton>
        <h2 title={label}>{label}</h2>
        <button type="button" className="button" onClick={isBusy ? () => stop(app) : ask}>
          {isBusy ? <Square /> : <Sparkles />} {isBusy ? "Stop" : sent ? "Ask afresh" : "Ask the LLM"}
        </button>
        <ExchangePicker exchanges={exchanges} chosen={chosen} onChoose={({ title }) => setPicked(title)} />
        {usage.requests > 0 && (
          <output className="aside" aria-label="Usage" aria-live="off">
            {describeUsage(usage)}
          </output>
        )}
      </div>
      <ExchangeView exchange={chosen} remark={sent ? undefined : "Nothing has been sent."}>
        {next && !isBusy && (
          <button type="button" className="text-link" onClick={() => setPicked(next.title)}>
            Go on to {next.title.toLowerCase()}
          </button>
        )}
        {!next && !isBusy && chosen.tests[0]?.isGood === false && (
          <p className="aside">No repair is left. Ask afresh, or mend the reply yourself and paste it.</p>
        )}
        {!next && children}
        <PasteBox
          key={`${chosen.title} ${chosen.tokens && chosen.reply}`}
          isAnswered={chosen.tokens !== undefined}
          onUse={use}
        />
      </ExchangeView>
    </section>
  );
}
