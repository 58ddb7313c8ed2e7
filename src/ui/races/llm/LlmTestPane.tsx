import { Download } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { CannotRun } from "../../../base/errors";
import type { Result } from "../../../base/results";
import type { RaceBackend } from "../../../races/backends/backend";
import { concretise, type ScenarioTestAttempt } from "../../../races/llm/concretise/concretise";
import { scenarioPrompt } from "../../../races/llm/concretise/prompt";
import type { Scenario } from "../../../races/scenarios/scenario";
import { adapterFault } from "../../../races/search/adapter-run";
import { useApp, useValue } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { Button } from "../../kit/controls/Button";
import { netPanesAtom } from "../../nets/state/panes";
import { isBusyAtom } from "../../workspace/jobs";
import { openCountAtom } from "../../workspace/workspace";
import { OutputBox } from "../cargo/OutputBox";
import { downloadLlmTest, downloadTest } from "../results/download";
import { useLoaded } from "../state/host";
import { openRun, runOnTarget } from "../state/searching";
import { setupAtom } from "../state/setup";
import { Attempts } from "./Attempts";
import { type Conversation, followConversation } from "./conversations";
import { isWritingAtom, LOADING } from "./views";

const conversationsAtom = atomPer<Result<Conversation<ScenarioTestAttempt>>[]>(openCountAtom, () => []);

const loadDialect = async (backend: RaceBackend) => (await backend.load()).dialect;

function Admitted({ scenario, test, run }: ScenarioTestAttempt & { scenario: Scenario }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  if (!run)
    return (
      <>
        <div className="race-actions">
          <Button onClick={() => downloadLlmTest(app, scenario, test)}>
            <Download /> Download test
          </Button>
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
      <Button disabled={isBusy} onClick={show}>
        Show on the timeline
      </Button>
      <Button onClick={() => downloadTest(app, run)}>
        <Download /> Download test
      </Button>
    </div>
  );
}

export default function LlmTestPane({ scenario }: { scenario: Scenario }): ReactNode {
  const app = useApp();
  const { id, inputs, model, backend } = useValue(setupAtom);
  const dialect = useLoaded(backend, loadDialect);
  const prompt = useMemo(
    () => dialect && model && scenarioPrompt(dialect, model, scenario),
    [dialect, model, scenario],
  );
  if (!prompt) return LOADING;
  const slot = { conversationsAtom, subject: `${id} ${prompt}`, inputs, firstPrompt: prompt };
  const write = (replies?: string[]) =>
    runOnTarget(app, async ({ model, target, signal }) => {
      const fault = target.executor && (await adapterFault(model, target.executor, scenario, signal));
      if (fault) throw new CannotRun(`The adapter cannot perform this scenario, so mend it first. ${fault}`);
      await followConversation(app, slot, replies, signal, (asking) =>
        concretise(target, model, scenario, asking),
      );
    });
  return (
    <Attempts
      key={prompt}
      label={`Test: ${scenario.title}`}
      slot={slot}
      onStart={write}
      back={{ label: "Back to the scenario", onClick: () => app.set(isWritingAtom, false) }}
    >
      {(attempt) => !attempt.refusal && <Admitted scenario={scenario} {...attempt} />}
    </Attempts>
  );
}
