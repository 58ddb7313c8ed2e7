import { RUNTIME_FILES } from "../runtime-files";
import type { Host } from "../sandbox";

async function download(url: URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.pathname} gave status ${response.status}.`);
  return response.arrayBuffer();
}

async function downloadRuntime(site: URL, version: string): Promise<{ worker: string; files: object }> {
  const get = (name: string): Promise<ArrayBuffer> => download(new URL(`runtime/${name}?${version}`, site));
  const [worker, entries] = await Promise.all([
    get("worker.js"),
    Promise.all(RUNTIME_FILES.map(async (name) => [name, await get(name)])),
  ]);
  return { worker: new TextDecoder().decode(worker), files: Object.fromEntries(entries) };
}

/**
 * Runs Python in a worker, in a frame with no network and no storage (see `public/sandbox.html`).
 * The frame cannot fetch, so the page does. Removing the frame is the kill: `terminate()` is slow.
 */
export function browserHost(site: URL, version: string): Host {
  let runtime: ReturnType<typeof downloadRuntime> | undefined;
  return (receive) => {
    const { port1: port, port2 } = new MessageChannel();
    port.onmessage = ({ data }) => receive(data);
    const frame = Object.assign(document.createElement("iframe"), {
      hidden: true,
      title: "Python sandbox",
      src: new URL("sandbox.html", site).href,
    });
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    document.body.append(frame);

    runtime ??= downloadRuntime(site, version);
    Promise.all([runtime, loaded])
      .then(([payload]) => {
        const inner = frame.contentWindow?.frames[0];
        if (!inner) throw new Error("the sandbox's frame did not load.");
        inner.postMessage(payload, "*", [port2]);
      })
      .catch((error: Error) => {
        runtime = undefined;
        receive({ kind: "crashed", text: `${error.message} Check the connection and try again.` });
      });

    return {
      send: (text) => port.postMessage(text),
      kill: () => {
        port.close();
        frame.remove();
      },
    };
  };
}
