import { type ReactNode, useEffect, useMemo, useState } from "react";
import { describeUsage } from "../../../llm/meter";
import type { Exchange } from "../../../llm/records";
import type { Analysis } from "../../../paths/analysis";
import { type Preview, previewsOf } from "../../../paths/prompting/by-hand";
import { describeProject } from "../../../project/project";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { ExchangePicker, ExchangeView } from "../../llm/ExchangeView";
import { usageAtom } from "../../llm/llm";
import { PasteBox } from "../../llm/PasteBox";
import { isBusyAtom } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, select, testsPathOf, textOf, workspaceAtom } from "../../workspace/workspace";
import { focusAtom } from "../state/focus";
import { reveal } from "../state/panes";
import { transcriptKey, transcriptsAtom } from "../state/transcripts";
import { litContextAtom } from "./lighting";
import { takeReplies } from "./pasting";
import { StrategySelect } from "./StrategySelect";

/** The prompts that have been sent for each preview; or else the preview's own. */
function useThreads(analysis: Analysis): { preview: Preview; exchanges: Exchange[] }[] {
  const app = useApp();
  const strategy = useValue(settingsAtom, (settings) => settings.strategy);
  const revealed = useValue(restrictionsAtom, (restrictions) => restrictions.revealed);
  const sent = useValue(transcriptsAtom, (all) => all[transcriptKey(analysis, strategy)]);
  const { files, source } = useValue(workspaceAtom);
  const tests = useValue(workspaceAtom, (workspace) => textOf(workspace, testsPathOf(workspace)));
  const previews = useMemo(
    () =>
      previewsOf({ parse: app.parse, analysis, project: describeProject(files, source) }, strategy, tests),
    [analysis, files, source, strategy, tests],
  );
  return previews.slice(0, revealed).map((preview) => {
    const exchanges = sent?.filter(({ path }) => path === preview.exchange.path) ?? [];
    return { preview, exchanges: exchanges.length > 0 ? exchanges : [preview.exchange] };
  });
}

function Prompts({ analysis }: { analysis: Analysis }): ReactNode {
  const app = useApp();
  const strategy = useValue(settingsAtom, (settings) => settings.strategy);
  const usage = useValue(usageAtom, (state) => state.usage);
  const isBusy = useValue(isBusyAtom);
  const lit = useValue(focusAtom, ({ highlight }) => highlight.paths);
  const latest = useValue(transcriptsAtom, (all) => all[transcriptKey(analysis, strategy)]?.at(-1));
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
    app.update(litContextAtom, { marks: marks ?? [] });
    return () => app.update(litContextAtom, { marks: [] });
  }, [marks]);
  if (!thread || !chosen) return <Empty title="No prompt yet">Each path that is shown has one.</Empty>;

  const choose = ({ title, path }: Exchange): void => {
    setPicked(title);
    if (path !== undefined) select(app, { kind: "path", id: path });
  };
  const use = (reply: string): void => {
    const before = thread.exchanges.slice(0, thread.exchanges.indexOf(chosen)).map((each) => each.reply);
    choose(chosen);
    void takeReplies(app, strategy, thread.preview, [...before, reply]);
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
        onShow={({ line }) => reveal(app, currentWorkspace(app).source, line)}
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
  const analysis = useValue(focusAtom, (focus) => (focus.isBehind ? undefined : focus.analysis));
  const isPython = useValue(workspaceAtom, (workspace) => workspace.source.endsWith(".py"));
  if (!analysis || !isPython)
    return <Empty title="No prompt yet">Each path of a Python function has one.</Empty>;
  return <Prompts analysis={analysis} />;
}
