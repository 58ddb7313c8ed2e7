import { expose } from "comlink";
import { UserError } from "../../../base/errors";
import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import type { ProjectFile } from "../../../project/project";
import { scenariosProject } from "../../../races/backends/tokio/project";
import { NOTHING_TO_RUN, rankedScenarios } from "../../../races/scenarios/derive";
import { readApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { SubjectBinding } from "../../../races/search/types";

/** Progress is told once in so many scenarios. */
const PROGRESS_STEP = 10;

/** Writes a project of the `own` scenarios, and of `count` more that it derives. */
export function writeProject(
  net: Net,
  binding: SubjectBinding,
  own: Scenario[],
  count: number,
  onStatus: (status: string) => void,
): ProjectFile[] {
  const model = readApiModel(requireChecked(net));
  if (count > 0) onStatus("Deriving scenarios");
  const scenarios = [...own, ...rankedScenarios(model, { count })];
  if (scenarios.length === 0) throw new UserError(NOTHING_TO_RUN);
  return scenariosProject(model, binding, scenarios, (done) => {
    if (done % PROGRESS_STEP === 0) onStatus(`Writing scenario ${done + 1} of ${scenarios.length}`);
  });
}

expose(writeProject);
