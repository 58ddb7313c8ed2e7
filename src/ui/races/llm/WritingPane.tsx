import { atom } from "jotai/vanilla";
import { Download, RotateCw } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { CannotRun } from "../../../base/errors";
import { PYTHON, pythonRig } from "../../../races/backends/tasks/llm/dialect";
import { checkRustTest } from "../../../races/backends/tokio/check";
import { RUST } from "../../../races/backends/tokio/llm/dialect";
import { concretise, type TestAttempt } from "../../../races/llm/concretise/concretise";
import type { ConcretiseDependencies } from "../../../races/llm/concretise/dialect";
import { scenarioPrompt } from "../../../races/llm/concretise/prompt";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import { adapterFault } from "../../../races/search/foreign";
import { type App, useApp, useValue } from "../../kit/app";
import { netPanesAtom } from "../../nets/state/panes";
import { isBusyAtom, runJob } from "../../workspace/jobs";
import { downloadTest } from "../results/download";
import { OutputBox } from "../rust/OutputBox";
import { loadRustParser } from "../rust/parser";
import { downloadForeign } from "../rust/projects";
import { openRun, runOnSubject } from "../state/searching";
import { setupAtom } from "../state/setup";
import { Attempts } from "./Attempts";
import { followThread, type Thread } from "./threads";

/** With what its tests were judged against. */
type Written = Thread<TestAttempt> & { model: ApiModel; revision: string };

/** By first prompt, so that replies outlast a change to the subject. */
const writtenAtom = atom<Record<string, Written>>({});

/** The page cannot compile Rust, so it checks only a test's structure. */
async function rustRig(model: ApiModel): Promise<ConcretiseDependencies> {
  const parse = await loadRustParser();
  return { dialect: RUST, run: async (scenario, test) => checkRustTest(parse, model, scenario, test) };
}

function write(app: App, scenario: Scenario, prompt: string, replies?: string[]): Promise<void> {
  const { model, binding, revision, language } = app.get(setupAtom);
  const work = async (model: ApiModel, signal: AbortSignal): Promise<void> => {
    const rig = language === "rust" ? await rustRig(model) : pythonRig(app.sandbox, model, binding);
    const fault = rig.executor && (await adapterFault(model, rig.executor, scenario, signal));
    if (fault) throw new CannotRun(`The adapter cannot perform this scenario, so mend it first. ${fault}`);
    await followThread<TestAttempt>(
      app,
      replies,
      signal,
      (asking) => concretise(rig, model, scenario, asking),
      (thread) => app.update(writtenAtom, { [prompt]: { ...thread, model, revision } }),
    );
  };
  if (language === "python") return runOnSubject(app, work);
  return runJob(
    app,
    { owner: "races", status: "Loading the parser" },
    async (signal) => model && (await work(model, signal)),
  );
}

function Admitted({
  scenario,
  attempt: { test, run },
}: {
  scenario: Scenario;
  attempt: TestAttempt;
}): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  if (!run)
    return (
      <>
        <div className="race-actions">
          <button type="button" className="button" onClick={() => downloadForeign(app, scenario, test)}>
            <Download /> Download test
          </button>
          <span>
            Run it with <code>cargo run</code>, and bring the output back for its verdict.
          </span>
        </div>
        <OutputBox />
      </>
    );
  const show = (): void => {
    app.update(netPanesAtom, { lower: "races" });
    void openRun(app, run);
  };
  return (
    <div className="race-actions">
      <button type="button" className="button" disabled={isBusy} onClick={show}>
        Show on the timeline
      </button>
      <button type="button" className="button" onClick={() => downloadTest(app, run)}>
        <Download /> Download test
      </button>
    </div>
  );
}

export function WritingPane({ scenario, onClose }: { scenario: Scenario; onClose: () => void }): ReactNode {
  const app = useApp();
  const { model, revision, language } = useValue(setupAtom);
  const dialect = language === "rust" ? RUST : PYTHON;
  const isBusy = useValue(isBusyAtom);
  const prompt = useMemo(
    () => (model ? scenarioPrompt(dialect, model, scenario) : ""),
    [dialect, model, scenario],
  );
  const written = useValue(writtenAtom, (all) => all[prompt]);
  const isStale = written?.attempt && (written.model !== model || written.revision !== revision);
  const exchanges = written?.exchanges.map((each) => (isStale ? { ...each, tests: [] } : each));
  const replies = exchanges?.flatMap(({ reply, tokens }) => (tokens ? [reply] : []));
  return (
    <Attempts
      key={prompt}
      label={`Test: ${scenario.title}`}
      prompt={prompt}
      exchanges={exchanges}
      onStart={(pasted) => write(app, scenario, prompt, pasted)}
      back={{ label: "Back to the scenario", onClick: onClose }}
    >
      {isStale ? (
        <div className="race-actions">
          <button
            type="button"
            className="button"
            disabled={isBusy}
            onClick={() => write(app, scenario, prompt, replies)}
          >
            <RotateCw /> Check again
          </button>
          The net, the adapter or the subject has changed since these replies were judged.
        </div>
      ) : (
        written?.attempt &&
        !written.attempt.refusal && <Admitted scenario={scenario} attempt={written.attempt} />
      )}
    </Attempts>
  );
}
