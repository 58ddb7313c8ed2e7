import type { RuntimeHost } from "../channel";
import { type DownloadName, RUNTIME_FILES } from "../runtime-files";

/** How the page reaches the files beside it. */
export interface Site {
  locate(path: string): URL;
  /** Gives the files in the order of `DOWNLOADS`. `onProgress` is called as their bytes arrive. */
  download(name: DownloadName, onProgress?: () => void): Promise<Blob[]>;
}

/** It tells a channel that its runtime is still on its way, so that a slow line is not taken for a hang. */
export const STILL_LOADING = { kind: "event", text: "" };

/** A worker reads the blob when it needs the file again. WebKit lets no worker without an origin do so, hence the bytes. */
export interface PackedFile {
  blob: Blob;
  bytes?: ArrayBuffer;
}

async function downloadRuntime(
  site: Site,
  onProgress: () => void,
): Promise<{ worker?: string; files: Record<string, Required<PackedFile>> }> {
  const [worker, ...packed] = await site.download("Python", onProgress);
  const entries = packed.map(async (blob, index) => [
    RUNTIME_FILES[index],
    { blob, bytes: await blob.arrayBuffer() },
  ]);
  return { worker: await worker?.text(), files: Object.fromEntries(await Promise.all(entries)) };
}

/**
 * Runs Python in a worker, in a frame with no network and no storage (see `public/sandbox.html`).
 * The frame cannot fetch, so the page does. Python is killed by removing the frame, since `terminate()` is slow.
 */
export function browserHost(site: Site): RuntimeHost {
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

    Promise.all([downloadRuntime(site, () => receive(STILL_LOADING)), loaded])
      .then(([payload]) => {
        const inner = frame.contentWindow?.frames[0];
        if (!inner) throw new Error("the sandbox's frame did not load.");
        const buffers = Object.values(payload.files).map(({ bytes }) => bytes);
        inner.postMessage(payload, "*", [port2, alarm.port2, ...buffers]);
      })
      .catch((error: Error) => {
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
