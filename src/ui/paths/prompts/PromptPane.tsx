import { type ReactNode, useEffect, useMemo, useState } from "react";
import { describeUsage } from "../../../llm/meter";
import type { Exchange } from "../../../llm/records";
import type { Analysis } from "../../../paths/analysis";
import { type Preview, previewsOf } from "../../../paths/prompting/by-hand";
import { describeProject } from "../../../project/project";
import { Empty } from "../../kit/controls/Empty";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { useUsage } from "../../llm/llm";
import { PasteBox } from "../../llm/PasteBox";
import { useJob } from "../../workspace/jobs";
import { parse } from "../../workspace/parser";
import { useRestrictions } from "../../workspace/restrictions";
import { useSettings } from "../../workspace/settings";
import { currentWorkspace, select, testsPathOf, textOf, useWorkspace } from "../../workspace/workspace";
import { useFocus } from "../state/focus";
import { reveal } from "../state/panes";
import { transcriptKey, useTranscripts } from "../state/transcripts";
import { useLitContext } from "./lighting";
import { takeReplies } from "./pasting";
import { StrategySelect } from "./StrategySelect";

/** The prompts that have been sent for each preview; or else the preview's own. */
function useThreads(analysis: Analysis): { preview: Preview; exchanges: Exchange[] }[] {
  const strategy = useSettings((settings) => settings.strategy);
  const revealed = useRestrictions((restrictions) => restrictions.revealed);
  const sent = useTranscripts((all) => all[transcriptKey(analysis, strategy)]);
  const { files, source } = useWorkspace(({ workspace }) => workspace);
  const tests = useWorkspace(({ workspace }) => textOf(workspace, testsPathOf(workspace)));
  const previews = useMemo(
    () => previewsOf({ parse, analysis, project: describeProject(files, source) }, strategy, tests),
    [analysis, files, source, strategy, tests],
  );
  return previews.slice(0, revealed).map((preview) => {
    const exchanges = sent?.filter(({ path }) => path === preview.exchange.path) ?? [];
    return { preview, exchanges: exchanges.length > 0 ? exchanges : [preview.exchange] };
  });
}

function Prompts({ analysis }: { analysis: Analysis }): ReactNode {
  const strategy = useSettings((settings) => settings.strategy);
  const usage = useUsage((state) => state.usage);
  const isBusy = useJob(({ status }) => status !== undefined);
  const lit = useFocus(({ highlight }) => highlight.paths);
  const latest = useTranscripts((all) => all[transcriptKey(analysis, strategy)]?.at(-1));
  const [picked, setPicked] = useState<string>();
  const threads = useThreads(analysis);

  // The chosen path leads. With none, the view keeps up with the LLM.
  const thread =
    threads.find(({ preview: { exchange } }) => lit.has(exchange.path ?? 0)) ??
    threads.find(({ exchanges }) => latest && exchanges.includes(latest)) ??
    threads[0];
  const chosen = thread?.exchanges.find(({ title }) => title === picked) ?? thread?.exchanges.at(-1);
  const marks = chosen?.marks;
  useEffect(() => {
    useLitContext.setState({ marks: marks ?? [] });
    return () => useLitContext.setState({ marks: [] });
  }, [marks]);
  if (!thread || !chosen) return <Empty title="No prompt yet">Each path that is shown has one.</Empty>;

  const choose = ({ title, path }: Exchange): void => {
    setPicked(title);
    if (path !== undefined) select({ kind: "path", id: path });
  };
  const use = (reply: string): void => {
    const before = thread.exchanges.slice(0, thread.exchanges.indexOf(chosen)).map((each) => each.reply);
    choose(chosen);
    void takeReplies(strategy, thread.preview, [...before, reply]);
  };
  const next = thread.exchanges[thread.exchanges.indexOf(chosen) + 1];
  return (
    <>
      <div className="prompts-bar">
        <StrategySelect aria-label="Strategy" disabled={isBusy} />
        <ExchangePicker
          exchanges={threads.flatMap(({ exchanges }) => exchanges)}
          chosen={chosen}
          onChoose={choose}
        />
        {usage && (
          <output className="aside" aria-label="Usage" aria-live="off">
            {describeUsage(usage)}
          </output>
        )}
      </div>
      <ExchangeView
        exchange={chosen}
        remark={chosen === thread.preview.exchange ? "Nothing has been sent for it." : undefined}
        onShow={({ line }) => reveal(currentWorkspace().source, line)}
      >
        {next && !next.tokens && !isBusy && (
          <button type="button" className="text-link" onClick={() => choose(next)}>
            Go on to the prompt for {next.title.toLowerCase()}
          </button>
        )}
        <PasteBox
          key={`${chosen.title} ${chosen.tokens && chosen.reply}`}
          isAnswered={chosen.tokens !== undefined}
          onUse={use}
        />
      </ExchangeView>
    </>
  );
}

/** What was sent and what came back; or, before that, what would be sent. */
export function PromptPane(): ReactNode {
  const analysis = useFocus((focus) => (focus.isBehind ? undefined : focus.analysis));
  const isPython = useWorkspace(({ workspace }) => workspace.source.endsWith(".py"));
  if (!analysis || !isPython)
    return <Empty title="No prompt yet">Each path of a Python function has one.</Empty>;
  return <Prompts analysis={analysis} />;
}
