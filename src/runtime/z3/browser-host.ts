import { type Site, STILL_LOADING } from "../browser/host";
import type { RuntimeHost } from "../channel";

/** Z3 reads only text that Pathwise wrote and runs no user's code, so a plain worker will do. */
export function browserZ3Host(site: Site): RuntimeHost {
  return (receive) => {
    const worker = new Worker(site.locate("runtime/z3-worker.js"));
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      receive({ kind: "crashed", text: event.message ?? "its files did not arrive" });
    };
    site
      .download("the prover", () => receive(STILL_LOADING))
      .then(
        ([packed]) => worker.postMessage(packed),
        () => receive({ kind: "crashed", text: "its files did not arrive" }),
      );
    return { send: (text) => worker.postMessage(text), kill: () => worker.terminate() };
  };
}
