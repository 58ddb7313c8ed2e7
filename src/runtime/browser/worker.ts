import { decompress } from "fzstd";
import { boot } from "../boot";
import type { ReadRuntimeFile, RuntimeFile } from "../runtime-files";

function blobUrl(script: BlobPart): string {
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

/** The name keeps the whole address out of every stack trace. */
function dataUrl(script: Uint8Array, name: string): string {
  const text = `${new TextDecoder().decode(script)}\n//# sourceURL=${name}`;
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(text)}`;
}

// Runs inside the sandboxed frame, which hands over the runtime's files and a port to the page.
addEventListener(
  "message",
  async ({ data: files, ports: [port] }: MessageEvent<Record<RuntimeFile, ArrayBuffer | undefined>>) => {
    if (!port) return;
    const read: ReadRuntimeFile = (file) => {
      const packed = new Uint8Array(files[file] ?? []);
      // Only an archive is read again.
      if (!file.endsWith(".zip")) files[file] = undefined;
      return decompress(packed) as Uint8Array<ArrayBuffer>;
    };
    // To WebKit, a blob made by a worker with no origin is cross-origin. There the slower data URLs are used.
    const takesBlobs = await import(/* @vite-ignore */ blobUrl("")).then(Boolean, () => false);
    const urlOf = (file: RuntimeFile): string =>
      takesBlobs ? blobUrl(read(file)) : dataUrl(read(file), file);
    const answer = await boot(
      read,
      (file) => import(/* @vite-ignore */ urlOf(file)),
      (message) => port.postMessage(message),
    );
    port.onmessage = ({ data }: MessageEvent<string>) => answer(data);
  },
  { once: true },
);
