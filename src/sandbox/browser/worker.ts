import { boot } from "../boot";
import type { RuntimeBytes, RuntimeFile } from "../runtime-files";

// Runs inside the sandboxed frame, which hands over the runtime's files and a port to the page.
addEventListener(
  "message",
  async ({ data: files, ports: [port] }: MessageEvent<RuntimeBytes>) => {
    if (!port) return;
    const urlOf = (file: RuntimeFile): string =>
      URL.createObjectURL(new Blob([files[file]], { type: "text/javascript" }));
    const answer = await boot(files, urlOf, (message) => port.postMessage(message));
    port.onmessage = ({ data }: MessageEvent<string>) => answer(data);
  },
  { once: true },
);
