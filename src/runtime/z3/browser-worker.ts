// A classic worker, because Z3's loader is a classic script.

import { type InitZ3, startEngine } from "./engine";

declare function importScripts(url: string): void;
declare const initZ3: InitZ3;

importScripts(`z3-built.js${location.search}`);
const engine = startEngine(initZ3, `z3-built.wasm${location.search}`, (message) => postMessage(message));
engine.then((answer) => addEventListener("message", ({ data }) => answer(data)));
