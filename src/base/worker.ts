import { type Remote, wrap } from "comlink";
import { NOT_FETCHED, UserError } from "./errors";

/** Calls what a worker has exposed with Comlink, and then ends the worker. The signal ends it at once. */
export async function callWorker<Api, T>(
  worker: Worker,
  signal: AbortSignal | undefined,
  call: (api: Remote<Api>) => Promise<T>,
): Promise<T> {
  try {
    signal?.throwIfAborted();
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = (event) => {
        event.preventDefault();
        reject(event.message ? new Error(event.message) : new UserError(NOT_FETCHED));
      };
      // An error crosses with its name and without its class.
      call(wrap<Api>(worker)).then(resolve, (error: Error) =>
        reject(error.name === "UserError" ? new UserError(error.message) : error),
      );
    });
  } finally {
    worker.terminate();
  }
}
