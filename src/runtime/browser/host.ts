import type { RuntimeHost } from "../channel";
import { RUNTIME_FILES } from "../runtime-files";

/** How the page reaches the files beside it. */
export interface Site {
  locate(path: string): URL;
  fetch(url: URL): Promise<Response>;
}

async function download(site: Site, path: string): Promise<ArrayBuffer> {
  const url = site.locate(path);
  const response = await site.fetch(url).catch(() => {
    throw new Error(`${url.pathname} did not arrive.`);
  });
  if (!response.ok) throw new Error(`${url.pathname} gave status ${response.status}.`);
  return response.arrayBuffer();
}

async function downloadRuntime(site: Site): Promise<{ worker: string; files: object }> {
  const get = (name: string): Promise<ArrayBuffer> => download(site, `runtime/${name}`);
  const [worker, entries] = await Promise.all([
    get("worker.js"),
    Promise.all(RUNTIME_FILES.map(async (name) => [name, await get(name)])),
  ]);
  return { worker: new TextDecoder().decode(worker), files: Object.fromEntries(entries) };
}

/**
 * Runs Python in a worker, in a frame with no network and no storage (see `public/sandbox.html`).
 * The frame cannot fetch, so the page does. Python is killed by removing the frame, since `terminate()` is slow.
 */
export function browserHost(site: Site): RuntimeHost {
  let runtime: ReturnType<typeof downloadRuntime> | undefined;
  return (receive) => {
    const { port1: port, port2 } = new MessageChannel();
    port.onmessage = ({ data }) => receive(data);
    // The first port goes on to the worker, so the frame needs another by which to report that it has no worker.
    const alarm = new MessageChannel();
    alarm.port1.onmessage = () => receive({ kind: "crashed", text: "this browser refused its worker." });
    const frame = Object.assign(document.createElement("iframe"), {
      hidden: true,
      title: "Python sandbox",
      src: site.locate("sandbox.html").href,
    });
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    document.body.append(frame);

    runtime ??= downloadRuntime(site);
    Promise.all([runtime, loaded])
      .then(([payload]) => {
        const inner = frame.contentWindow?.frames[0];
        if (!inner) throw new Error("the sandbox's frame did not load.");
        inner.postMessage(payload, "*", [port2, alarm.port2]);
      })
      .catch((error: Error) => {
        runtime = undefined;
        receive({ kind: "crashed", text: `${error.message} Check the connection and try again.` });
      });

    return {
      send: (text) => port.postMessage(text),
      kill: () => {
        port.close();
        alarm.port1.close();
        frame.remove();
      },
    };
  };
}
