import { type App, emptyApp, type Services } from "../kit/app";
import { startMutants } from "../paths/mutants/store";
import { startFocus } from "../paths/state/focus";
import { startRunning } from "../paths/state/running";
import { startTranscripts } from "../paths/state/transcripts";
import { startStepping } from "../paths/stepping/store";
import { startSaving } from "../workspace/session";
import { startSettings } from "../workspace/settings";
import { slotsAtom } from "../workspace/slots";
import { SLOTS } from "./slots";

/** Makes an app and starts its features. Two apps share only the services that they are given. */
export function createApp(services: Services): App {
  const app = emptyApp(services);
  app.set(slotsAtom, SLOTS);
  for (const feature of [
    startSettings,
    startRunning,
    startMutants,
    startStepping,
    startTranscripts,
    startFocus,
    startSaving,
  ])
    app.start(feature);
  return app;
}
