import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import { parentPort } from "node:worker_threads";
import { type InitZ3, startEngine } from "./engine";

const folder = fileURLToPath(new URL(".", import.meta.url));

// Z3's loader is CommonJS, and Node would take a `.js` file in this package for a module.
const loader = `${readFileSync(`${folder}z3-built.js`, "utf8")}\nreturn initZ3;`;
const init: InitZ3 = compileFunction(loader, ["require", "__dirname"])(
  createRequire(import.meta.url),
  folder,
);

const answer = await startEngine(init, readFileSync(`${folder}z3-built.wasm`), (message) =>
  parentPort?.postMessage(message),
);
parentPort?.on("message", answer);
