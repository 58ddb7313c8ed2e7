import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import type { ProjectFile } from "../../../project/project";
import { scenariosProject } from "../../../races/backends/tokio/project";
import { NOTHING_TO_RUN, rankedScenarios } from "../../../races/scenarios/derive";
import { readApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { RustBinding } from "../../../races/search/types";

export interface ProjectRequest {
  net: Net;
  binding: RustBinding;
  own: Scenario[];
  /** How many more to derive. */
  count: number;
}

export type ProjectReply = { files: ProjectFile[] } | { error: string } | { status: string };

/** Progress is told once in so many scenarios. */
const PROGRESS_STEP = 10;

const send = (reply: ProjectReply): void => postMessage(reply);

function write({ net, binding, own, count }: ProjectRequest): ProjectReply {
  try {
    const model = readApiModel(requireChecked(net));
    if (count > 0) send({ status: "Deriving scenarios" });
    const scenarios = [...own, ...rankedScenarios(model, { count })];
    if (scenarios.length === 0) return { error: NOTHING_TO_RUN };
    const onProgress = (done: number): void => {
      if (done % PROGRESS_STEP === 0) send({ status: `Writing scenario ${done + 1} of ${scenarios.length}` });
    };
    return { files: scenariosProject(model, binding, scenarios, onProgress) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<ProjectRequest>) => send(write(data)));
