// A classic worker, because Z3's loader is a classic script.

import { decompress } from "fzstd";
import { type InitZ3, startEngine } from "./engine";

declare function importScripts(url: string): void;
declare const initZ3: InitZ3;

importScripts(`z3-built.js${location.search}`);

// The first message is Z3's code, and each later one is a script.
addEventListener(
  "message",
  async ({ data: packed }: MessageEvent<Blob>) => {
    const wasm = decompress(new Uint8Array(await packed.arrayBuffer()));
    const answer = await startEngine(initZ3, wasm, (message) => postMessage(message));
    addEventListener("message", ({ data }) => answer(data));
  },
  { once: true },
);
