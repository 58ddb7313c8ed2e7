import { type ReactNode, useEffect, useState } from "react";
import type { Exchange } from "../../../llm/exchange";
import { describeUsage } from "../../../llm/meter";
import { useApp, useValue } from "../../kit/app";
import { TextLink } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Warning } from "../../kit/controls/Warning";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { usageAtom } from "../../llm/llm";
import { PasteBox } from "../../llm/PasteBox";
import { StrategySelect } from "../../llm/StrategySelect";
import { isBusyAtom } from "../../workspace/jobs";
import { settingsAtom } from "../../workspace/settings";
import { select } from "../../workspace/workspace";
import { focusAtom, highlightAtom, sourcePathAtom } from "../state/focus";
import { reveal } from "../state/panes";
import { promptSpansAtom } from "./context-overlay";
import { type ExchangeGroup, groupsAtom } from "./groups";
import { takeReplies } from "./pasting";
import { shownTranscriptsAtom } from "./transcripts";

const exchangesOf = ({ current, stale }: ExchangeGroup): Exchange[] => [...stale, ...current];

/** What was sent and what came back; or, before that, what would be sent. */
export function PromptPane(): ReactNode {
  const app = useApp();
  const source = useValue(sourcePathAtom);
  const focal = useValue(focusAtom, ({ analysis }) => analysis?.focal.name);
  const { strategy } = useValue(settingsAtom);
  const usage = useValue(usageAtom);
  const isBusy = useValue(isBusyAtom);
  const lit = useValue(highlightAtom).paths;
  const latest = useValue(shownTranscriptsAtom).at(-1)?.exchanges[0];
  const groups = useValue(groupsAtom).filter((each) => exchangesOf(each).length > 0);
  const [picked, setPicked] = useState<string>();
  const isPicked = ({ title }: Exchange): boolean => title === picked;

  // The chosen path leads, then a reply whose path is gone. With neither, the view keeps up with the LLM.
  const group =
    groups.find(({ path }) => lit.has(path ?? 0)) ??
    groups.find(({ preview, stale }) => !preview && stale.some(isPicked)) ??
    groups.find(({ path }) => latest && path === latest.path) ??
    groups[0];
  const chosen = group && (exchangesOf(group).find(isPicked) ?? group.stale.at(-1) ?? group.current.at(-1));
  const isStale = chosen && group.stale.includes(chosen);
  // A stale prompt's lines are no longer those of the source.
  const spans = isStale ? undefined : chosen?.marks;
  useEffect(() => {
    app.set(promptSpansAtom, spans);
    return () => app.set(promptSpansAtom, undefined);
  }, [spans]);
  const which = focal ? "that is shown" : "of a Python function";
  if (!chosen) return <Empty title="No prompt yet">Each path {which} has one.</Empty>;

  const { preview, current } = group;
  const choose = ({ title, path }: Exchange): void => {
    setPicked(title);
    if (path !== undefined) select(app, { kind: "path", id: path });
  };
  const use = (reply: string): void => {
    if (!preview) return;
    const before = current.slice(0, current.indexOf(chosen)).map((each) => each.reply);
    choose(before.length > 0 ? chosen : preview.exchange);
    void takeReplies(app, strategy, preview, [...before, reply]);
  };
  // After a stale exchange, this is the first of the current ones.
  const next = current[current.indexOf(chosen) + 1];
  const pasteId = `${source} ${focal} ${strategy} ${chosen.title} ${chosen.tokens && chosen.reply}`;
  return (
    <>
      <div className="prompts-bar">
        <StrategySelect aria-label="Strategy" disabled={isBusy} />
        <ExchangePicker exchanges={groups.flatMap(exchangesOf)} chosen={chosen} onChoose={choose} />
        {usage && (
          <output className="aside" aria-label="Usage" aria-live="off">
            {describeUsage(usage)}
          </output>
        )}
      </div>
      <ExchangeView
        exchange={chosen}
        remark={chosen.marks === preview?.exchange.marks ? "Nothing has been sent for it." : undefined}
        onShow={isStale ? undefined : ({ line }) => reveal(app, source, line)}
      >
        {isStale && <Warning>Stale: the code or its paths have changed since this reply.</Warning>}
        {next && !next.tokens && !isBusy && (
          <TextLink onClick={() => choose(next)}>Go on to the prompt for {next.title.toLowerCase()}</TextLink>
        )}
        {preview && !isStale && (
          <PasteBox key={pasteId} id={pasteId} isAnswered={chosen.tokens !== undefined} onUse={use} />
        )}
      </ExchangeView>
    </>
  );
}
