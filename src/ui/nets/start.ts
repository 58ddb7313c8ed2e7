import type { App } from "../kit/app";
import { startAnalysis } from "./state/analysis";
import { startDrawn } from "./state/drawn";
import { startEditor } from "./state/editor";
import { startEdits } from "./state/edits";
import { startExcerpt } from "./state/excerpt";
import { startOpenNet } from "./state/open-net";
import { startPlayback } from "./state/playback";
import { startPlaying } from "./state/playing";

export function startNets(app: App): void {
  for (const feature of [
    startOpenNet,
    startPlayback,
    startDrawn,
    startEditor,
    startEdits,
    startExcerpt,
    startPlaying,
    startAnalysis,
  ])
    app.start(feature);
}
