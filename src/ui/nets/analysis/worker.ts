import { expose } from "comlink";
import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import { startSearch } from "../../../nets/search/search";
import type { StateSpace } from "../../../nets/search/state-space";

const SLICE_MS = 100;
/** A tab that takes much more may be killed, on a phone or an old laptop. */
const MAX_BYTES = 2 ** 29;

let isStopped = false;

const explorer = {
  async explore(net: Net, maxStates: number, onProgress: (states: number) => void): Promise<StateSpace> {
    const search = startSearch(requireChecked(net), { maxStates, maxBytes: MAX_BYTES });
    // Waiting for the page's answer also lets a request to stop come in.
    while (!isStopped && !search.advance(SLICE_MS)) await onProgress(search.progress().states);
    return search.result();
  },
  /** Makes `explore` return what it has found so far. */
  stop(): void {
    isStopped = true;
  },
};

export type Explorer = typeof explorer;

expose(explorer);
