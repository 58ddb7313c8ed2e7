import type { App } from "../kit/app";
import { netKeyAtom } from "../nets/state/documents";
import { netPanesAtom } from "../nets/state/panes";
import { openingTabs } from "./state/shown";

export function startRaces(app: App): void {
  app.update(netPanesAtom, openingTabs(app));
  app.watch(netKeyAtom, () => app.update(netPanesAtom, openingTabs(app)));
}
