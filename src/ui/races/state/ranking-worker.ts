import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import { rankedScenarios } from "../../../races/scenarios/derive";
import { readApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";

export type Ranking = { scenarios: Scenario[] } | { error: string };

const LISTED = 36;

function rank(net: Net): Ranking {
  try {
    return { scenarios: rankedScenarios(readApiModel(requireChecked(net)), { count: LISTED }) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<Net>) => postMessage(rank(data)));
