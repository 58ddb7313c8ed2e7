import type { App } from "../kit/app";
import { startAnalysis } from "./state/analysis";
import { startDrawn } from "./state/drawn";
import { startEditor } from "./state/editor";
import { startEdits } from "./state/edits";
import { startExcerpt } from "./state/excerpt";
import { startPlaying } from "./state/playing";

export function startNets(app: App): void {
  for (const feature of [startDrawn, startEditor, startEdits, startExcerpt, startPlaying, startAnalysis])
    app.start(feature);
}
