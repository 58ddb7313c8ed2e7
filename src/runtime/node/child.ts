import { readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { SourceTextModule } from "node:vm";
import { boot } from "../boot";
import type { RuntimeMessage } from "../protocol";
import type { ReadRuntimeFile, RuntimeFile } from "../runtime-files";
import { denyNetwork } from "./network";

// Runs under Node's permission model. Requests come on standard input, a line each.

const STDOUT = 1;
const { exit, stdin } = process;

/** Writes at once: Python holds the event loop for a whole request, so a stream would not drain. */
function post(message: RuntimeMessage): void {
  let rest = Buffer.from(`${JSON.stringify(message)}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(STDOUT, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") exit(1);
    }
  }
}

/**
 * Pyodide is made to believe that it is in a web worker. It then never loads Node's modules, so
 * Python finds no host file system, shell or socket among the objects that it can reach.
 */
function disguiseAsWorker(): void {
  // Node loads these on first use, and needs `process` then.
  void [Response, performance, crypto, TextDecoder];
  for (const name of ["process", "WebSocket", "EventSource", "navigator"]) {
    Reflect.deleteProperty(globalThis, name);
  }
  const WorkerGlobalScope = Object.defineProperty(() => {}, Symbol.hasInstance, { value: () => true });
  Object.assign(globalThis, {
    WorkerGlobalScope,
    self: globalThis,
    location: new URL("https://runtime.invalid/"),
  });
}

/**
 * Python can call any of Pyodide's functions, and some of those import Node's sockets. So Pyodide runs as
 * modules that may import nothing.
 */
async function importSealed(file: RuntimeFile): Promise<object> {
  const url = new URL(file, import.meta.url);
  const refuse = (name: string): never => {
    throw new Error(`The sandbox cannot import ${name}.`);
  };
  const module = new SourceTextModule(readFileSync(url, "utf8"), {
    identifier: url.href,
    initializeImportMeta: (meta) => Object.assign(meta, { url: url.href }),
    importModuleDynamically: refuse,
  });
  await module.link(refuse);
  await module.evaluate();
  return module.namespace;
}

// By default V8 optimises much that runs only while Python starts, which takes a second core for longer than the start.
setFlagsFromString("--wasm-tiering-budget=20000000");

const read: ReadRuntimeFile = (name) => new Uint8Array(readFileSync(new URL(name, import.meta.url)));
const requests = createInterface({ input: stdin }).on("close", () => exit(0));
// As in a worker, a promise that Python starts and then drops does not end the runtime.
process.on("unhandledRejection", () => {});
denyNetwork();
disguiseAsWorker();
requests.on("line", await boot(read, importSealed, post));
