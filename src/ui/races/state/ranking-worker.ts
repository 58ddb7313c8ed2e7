import { expose } from "comlink";
import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import { rankedScenarios } from "../../../races/scenarios/derive";
import { readApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";

export function rank(net: Net, count: number, canCancel: boolean): Scenario[] {
  return rankedScenarios(readApiModel(requireChecked(net)), { count, canCancel });
}

expose(rank);
