/** Sends a worker its first message, and hands on what it says until `listen` ends the talk. The worker is then ended. */
export async function converse<Reply, Result>(
  worker: Worker,
  first: unknown,
  signal: AbortSignal | undefined,
  listen: (reply: Reply, resolve: (result: Result) => void, reject: (error: unknown) => void) => void,
): Promise<Result> {
  try {
    signal?.throwIfAborted();
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(event.message ?? "Some of the page's code could not be loaded. Reload the page."));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => listen(data, resolve, reject);
      worker.postMessage(first);
    });
  } finally {
    worker.terminate();
  }
}
