// A second runtime, started when the first looks likely to be killed, so that the kill costs no wait.

import { type Channel, openChannel, type RuntimeHost } from "./channel";

/** A user is about to press Stop on work that has reported and then been silent for this long, or has gone on for that long. */
const SILENT_MS = 1000;
const LONG_MS = 3000;
/** It is kept for the next request of the same job. */
const LINGER_MS = 2000;

export interface Spare {
  /** Gives the spare if there is one, and else a new runtime. */
  take(): Channel;
  /** Watches one request. Call `heard` at each of its events, and `ended` when it is over. */
  standBy(runtime: Channel): { heard(): void; ended(): void };
  close(): void;
}

/** Unless `isAffordable`, it starts nothing ahead of need. */
export function createSpare(host: RuntimeHost, isAffordable: boolean): Spare {
  let spare: Channel | undefined;
  let isClosed = false;
  let lingering: ReturnType<typeof setTimeout> | undefined;
  const start = (): void => {
    if (isAffordable && !isClosed && !spare?.isAlive) spare = openChannel(host);
  };
  return {
    take() {
      const taken = spare?.isAlive ? spare : openChannel(host);
      spare = undefined;
      return taken;
    },
    standBy(runtime) {
      clearTimeout(lingering);
      const long = setTimeout(start, LONG_MS);
      let silent: ReturnType<typeof setTimeout> | undefined;
      return {
        heard() {
          clearTimeout(silent);
          silent = setTimeout(start, SILENT_MS);
        },
        ended() {
          for (const timer of [long, silent]) clearTimeout(timer);
          if (!runtime.isAlive) start();
          else if (spare) lingering = setTimeout(() => runtime.isAlive && spare?.kill(), LINGER_MS);
        },
      };
    },
    close() {
      isClosed = true;
      clearTimeout(lingering);
      spare?.kill();
    },
  };
}
