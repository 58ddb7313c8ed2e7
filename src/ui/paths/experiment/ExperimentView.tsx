import "./experiment.css";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { EXPERIMENT_EXAMPLES } from "../../../examples/catalogue";
import { describeUsage } from "../../../llm/meter";
import { useApp, useValue } from "../../kit/app";
import { TextLink } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { usageAtom } from "../../llm/llm";
import { statusAtom } from "../../workspace/jobs";
import { openEntry } from "../../workspace/links";
import { Messages } from "../../workspace/Messages";
import { restrictionsAtom } from "../../workspace/restrictions";
import { openCountAtom, workspaceAtom } from "../../workspace/workspace";
import { liveExchangeAtom } from "./experimenting";
import { Findings } from "./Findings";
import { PlanForm } from "./PlanForm";

const LIVE_LINES = 3;

function Progress(): ReactNode {
  const status = useValue(statusAtom);
  const usage = useValue(usageAtom);
  const exchange = useValue(liveExchangeAtom);
  if (status === undefined) return null;
  return (
    <div className="experiment-progress">
      <div className="exchange-bar">
        <output className="progress" aria-label="Progress">
          <LoaderCircle className="spin" /> <span className="clipped">{status}…</span>
        </output>
        {usage && <span className="aside">{describeUsage(usage)}</span>}
      </div>
      <pre>
        {(exchange?.reply || exchange?.reasoning)?.trimEnd().split("\n").slice(-LIVE_LINES).join("\n")}
      </pre>
    </div>
  );
}

function NoExperiment(): ReactNode {
  const app = useApp();
  return (
    <Empty title="Do path prompts help?">
      Choose functions and strategies, and get SymPrompt's table for your own code and model. With no key,
      study a recorded run:{" "}
      {EXPERIMENT_EXAMPLES.map((entry) => (
        <TextLink key={entry.name} onClick={() => openEntry(app, entry)}>
          {entry.title}
        </TextLink>
      ))}
    </Empty>
  );
}

export function ExperimentView(): ReactNode {
  const experiment = useValue(workspaceAtom, (workspace) => workspace.experiment);
  const openCount = useValue(openCountAtom);
  const { hideGenerators, hideAnswers, presenting } = useValue(restrictionsAtom);
  if (hideAnswers)
    return <Empty title="The experiment is hidden">Its prompts would give the paths away.</Empty>;
  return (
    <div className="experiment" key={openCount}>
      {!hideGenerators && !(presenting && experiment) && <PlanForm />}
      <div className="pane">
        <Messages />
        <Progress />
        <section className="findings scroll" aria-label="Findings">
          {experiment ? <Findings experiment={experiment} /> : <NoExperiment />}
        </section>
      </div>
    </div>
  );
}
