import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { RuntimeHost } from "../channel";

export function nodeZ3Host(folder: string): RuntimeHost {
  return (receive) => {
    const worker = new Worker(join(folder, "z3-thread.mjs"), { execArgv: [] });
    worker.on("message", receive);
    worker.on("error", (error) => receive({ kind: "crashed", text: String(error) }));
    // An idle Z3 must not keep the process alive. While it works, its caller's timer does.
    worker.unref();
    return { send: (text) => worker.postMessage(text), kill: () => void worker.terminate() };
  };
}
