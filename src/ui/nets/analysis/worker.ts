import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import { startSearch } from "../../../nets/search/search";
import type { Progress, StateSpace } from "../../../nets/search/state-space";

export type Request = { net: Net; maxStates: number } | "stop";
export type Report = { progress: Progress } | { space: StateSpace } | { error: string };

const SLICE_MS = 100;
/** A tab that takes much more may be killed, on a phone or an old laptop. */
const MAX_BYTES = 2 ** 29;

let isStopped = false;

function report(message: Report): void {
  postMessage(message);
}

async function explore(net: Net, maxStates: number): Promise<void> {
  const search = startSearch(requireChecked(net), { maxStates, maxBytes: MAX_BYTES });
  while (!isStopped && !search.advance(SLICE_MS)) {
    report({ progress: search.progress() });
    // Lets a request to stop come in.
    await new Promise((resolve) => setTimeout(resolve));
  }
  report({ space: search.result() });
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  if (data === "stop") isStopped = true;
  else explore(data.net, data.maxStates).catch((error: Error) => report({ error: error.message }));
});
