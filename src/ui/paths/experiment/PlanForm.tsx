import { FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import { counted } from "../../../base/text/plurals";
import { CONTESTANTS, changedSince, needsLlm, SOLVER, slotsLeft } from "../../../paths/experiment/plan";
import { RECIPES, type Strategy } from "../../../paths/prompting/strategies";
import { findFunction } from "../../../paths/syntax/functions";
import { useApp, useValue } from "../../kit/app";
import { Button, TextLink } from "../../kit/controls/Button";
import { Check, toggled } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { openSettings } from "../../llm/llm";
import { ButtonOrStop } from "../../workspace/job-controls";
import { isBusyAtom } from "../../workspace/jobs";
import { endpointOf, settingsAtom } from "../../workspace/settings";
import { textOf, workspaceAtom } from "../../workspace/workspace";
import { focusAtom } from "../state/focus";
import { continueExperiment, startExperiment } from "./experimenting";
import { FunctionChoice } from "./FunctionChoice";

const GENERATIONS = [1, 2, 3, 5, 10];

export function PlanForm(): ReactNode {
  const app = useApp();
  const workspace = useValue(workspaceAtom);
  const { experiment, files, source } = workspace;
  const focal = useValue(focusAtom, ({ analysis }) => analysis?.focal.name);
  const { model, baseUrl } = endpointOf(useValue(settingsAtom));
  const isBusy = useValue(isBusyAtom);
  const [subjects, setSubjects] = useState(
    () =>
      experiment?.subjects.filter((each) =>
        findFunction(app.parse(textOf(workspace, each.file)).functions, each.function),
      ) ?? (focal && source.endsWith(".py") ? [{ file: source, function: focal }] : []),
  );
  const [strategies, setStrategies] = useState(
    experiment?.strategies.filter((each) => CONTESTANTS.includes(each)) ?? CONTESTANTS,
  );
  const [generations, setGenerations] = useState(experiment?.generations ?? 1);
  const counts = [...new Set([...GENERATIONS, generations])].sort((a, b) => a - b);
  const plan = { subjects, strategies, generations };
  const suites = subjects.length * strategies.length * generations;

  const left = experiment ? slotsLeft(experiment).length : 0;
  const mayGoOn =
    experiment &&
    left > 0 &&
    changedSince(experiment, files).length === 0 &&
    (!needsLlm(experiment) || experiment.model === model);
  return (
    <section className="plan" aria-label="Plan">
      <fieldset disabled={isBusy} className="plan-fields scroll">
        <FunctionChoice chosen={subjects} onChange={setSubjects} />
        <fieldset>
          <legend>Strategies</legend>
          {CONTESTANTS.map((each) => (
            <Check
              key={each}
              isOn={strategies.includes(each)}
              onChange={(isOn) => setStrategies(toggled(strategies, each, isOn))}
            >
              <span className="menu-text">
                {each}{" "}
                <small>
                  {each === SOLVER ? "The built-in solver, with no LLM" : RECIPES[each as Strategy].hint}
                </small>
              </span>
            </Check>
          ))}
        </fieldset>
      </fieldset>
      <div className="plan-actions">
        <div className="check">
          <Select
            label="Generations"
            isInline
            options={counts}
            value={generations}
            disabled={isBusy}
            onChange={setGenerations}
          />
          <span className="aside">
            {suites === 0 ? "Choose a function and a strategy." : counted(suites, "suite")}
          </span>
        </div>
        {needsLlm(plan) && (
          <p className="aside">
            {model && URL.canParse(baseUrl)
              ? `The code is sent to ${model} at ${new URL(baseUrl).host}.`
              : "All but the solver need an LLM."}{" "}
            <TextLink onClick={() => openSettings(app)}>
              {model ? "Change it, or its caps" : "Choose one"}
            </TextLink>
          </p>
        )}
        <ButtonOrStop look="primary" disabled={suites === 0} onClick={() => startExperiment(app, plan)}>
          <FlaskConical /> Run the experiment
        </ButtonOrStop>
        {!isBusy && mayGoOn && (
          <Button onClick={() => continueExperiment(app, experiment)}>Go on with the {left} left</Button>
        )}
      </div>
    </section>
  );
}
