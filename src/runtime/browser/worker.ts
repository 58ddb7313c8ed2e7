import { decompress } from "fzstd";
import { free } from "../archives";
import { boot } from "../boot";
import type { ReadRuntimeFile, RuntimeFile } from "../runtime-files";
import type { PackedFile } from "./host";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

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
  async ({ data: files, ports: [port] }: MessageEvent<Record<RuntimeFile, PackedFile>>) => {
    if (!port) return;
    // To WebKit, a blob made by a worker with no origin is cross-origin. There the slower data URLs are used.
    const takesBlobs = await import(/* @vite-ignore */ blobUrl("")).then(Boolean, () => false);
    const reader = new FileReaderSync();
    const read: ReadRuntimeFile = (name) => {
      const file = files[name];
      const packed = new Uint8Array(file.bytes ?? reader.readAsArrayBuffer(file.blob));
      const unpacked = decompress(packed) as Uint8Array<ArrayBuffer>;
      // Only an archive is read again.
      if (takesBlobs || !name.endsWith(".zip")) {
        file.bytes = undefined;
        free(packed);
      }
      return unpacked;
    };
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
