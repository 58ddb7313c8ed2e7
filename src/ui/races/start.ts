import type { App } from "../kit/app";
import { startViews } from "./llm/views";
import { startSearching } from "./state/searching";
import { startSetup } from "./state/setup";
import { startShown } from "./state/shown";

export function startRaces(app: App): void {
  for (const feature of [startSetup, startShown, startSearching, startViews]) app.start(feature);
}
