import "./llm.css";
import { ArrowLeft, RotateCw, Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Exchange } from "../../../llm/exchange";
import { describeUsage, NO_USAGE, withReply } from "../../../llm/meter";
import { unanswered } from "../../../llm/repair-loop";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { isLlmReady } from "../../llm/llm";
import { PasteBox } from "../../llm/PasteBox";
import { ButtonOrStop } from "../../workspace/job-controls";
import { isBusyAtom } from "../../workspace/jobs";
import { type ConversationSlot, conversationIn } from "./conversations";

interface AttemptsProps<Attempt> {
  label: string;
  slot: ConversationSlot<Attempt>;
  /** Without replies, the LLM in Settings is asked. */
  onStart: (replies?: string[]) => void;
  back: { label: string; onClick: () => void };
  /** What to do with the last attempt. */
  children: (attempt: Attempt) => ReactNode;
}

/** A repair loop: each prompt, its reply, and why that was refused. Nothing is sent before a click. */
export function Attempts<Attempt>(props: AttemptsProps<Attempt>): ReactNode {
  const { label, slot, onStart, back, children } = props;
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const [picked, setPicked] = useState<string>();
  const conversation = conversationIn(useValue(slot.conversationsAtom), slot);
  const exchanges = conversation?.exchanges ?? [unanswered(slot.firstPrompt)];
  const chosen = (exchanges.find(({ title }) => title === picked) ?? exchanges.at(-1)) as Exchange;
  const at = exchanges.indexOf(chosen);
  const pasteId = `${slot.subject} ${chosen.title} ${chosen.tokens && chosen.reply}`;
  const next = exchanges[at + 1];
  const replies = exchanges.flatMap(({ reply, tokens }) => (tokens ? [reply] : []));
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
        <ButtonOrStop onClick={ask}>
          <Sparkles /> {conversation ? "Ask afresh" : "Ask the LLM"}
        </ButtonOrStop>
        <ExchangePicker exchanges={exchanges} chosen={chosen} onChoose={({ title }) => setPicked(title)} />
        {usage.requests > 0 && (
          <output className="aside" aria-label="Usage" aria-live="off">
            {describeUsage(usage)}
          </output>
        )}
      </div>
      <ExchangeView exchange={chosen} remark={conversation ? undefined : "Nothing has been sent."}>
        {next && !isBusy && (
          <button type="button" className="text-link" onClick={() => setPicked(next.title)}>
            Go on to {next.title.toLowerCase()}
          </button>
        )}
        {!next && !isBusy && chosen.tests[0]?.isGood === false && (
          <p className="aside">No repair is left. Ask afresh, or mend the reply yourself and paste it.</p>
        )}
        {!next && conversation?.attempt && children(conversation.attempt)}
        {conversation?.isStale && replies.length > 0 && (
          <div className="race-actions">
            <Button disabled={isBusy} onClick={() => onStart(replies)}>
              <RotateCw /> Check again
            </Button>
            These replies are stale: the net or the code has changed since they were judged.
          </div>
        )}
        <PasteBox key={pasteId} id={pasteId} isAnswered={chosen.tokens !== undefined} onUse={use} />
      </ExchangeView>
    </section>
  );
}
