// Importing a module must start nothing. The tests share their modules, so all are bundled and run in a new process.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { build, type Plugin } from "vite";
import { expect, it } from "vitest";

/** Entry points, workers, and what only tests and the compiler read. */
const EXEMPT =
  /^(cli\/main|ui\/app\/main|runtime\/node\/child)\.|^(?!base\/)(?!.*-in-worker).*worker\.ts$|\.(test|fixture|d)\.ts$/;

/** Runs before the first module. From then on, it notes each use of these globals, and which module made it. */
const SPY = `
const uses = new Set();
const note = (name) => globalThis.importing && uses.add(globalThis.importing + " uses " + name);
const anything = new Proxy(function () {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : anything),
  apply: () => anything,
  construct: () => anything,
});
globalThis.monacoStub = new Proxy(function () {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : globalThis.monacoStub),
  apply: () => (note("Monaco"), anything),
});
for (const name of \`window self document location history navigator matchMedia addEventListener
  setTimeout setInterval setImmediate queueMicrotask requestAnimationFrame requestIdleCallback
  fetch XMLHttpRequest WebSocket Worker SharedWorker BroadcastChannel MessageChannel ResizeObserver MutationObserver
  localStorage sessionStorage indexedDB caches\`.split(/\\s+/))
  Object.defineProperty(globalThis, name, { get: () => (note(name), anything) });
const { on } = process;
on.call(process, "exit", () => console.log(JSON.stringify([...uses])));
process.on = () => note("process.on");
`;

/** Monaco needs a DOM even to load, so a stub stands in for it. */
const marking: Plugin = {
  name: "marking",
  enforce: "pre",
  resolveId: (id) => (id.startsWith("monaco-editor") ? "\0monaco" : undefined),
  load: (id) => (id === "\0monaco" ? "module.exports = Object.create(globalThis.monacoStub);" : undefined),
  transform: (code, id) =>
    /\.tsx?$/.test(id) ? `globalThis.importing = ${JSON.stringify(relative("src", id))};${code}` : undefined,
};

it("imports every module without a listener, a timer, a request, a worker or a look at storage", async () => {
  const modules = readdirSync("src", { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.tsx?$/.test(path) && !EXEMPT.test(path));
  // It lies inside the project, so that Node finds the packages.
  mkdirSync(".cache", { recursive: true });
  const folder = mkdtempSync(resolve(".cache/imports-"));
  try {
    writeFileSync(join(folder, "spy.js"), SPY);
    // This shows that the spy works, and that the last module was reached.
    writeFileSync(join(folder, "control.js"), 'globalThis.importing = "control"; setTimeout(() => {});');
    const all = ["./spy.js", ...modules.map((path) => resolve("src", path)), "./control.js"];
    writeFileSync(join(folder, "all.js"), all.map((path) => `import ${JSON.stringify(path)};`).join("\n"));
    await build({
      configFile: false,
      publicDir: false,
      logLevel: "error",
      plugins: [marking],
      ssr: { noExternal: ["monaco-editor"] },
      build: {
        ssr: join(folder, "all.js"),
        outDir: join(folder, "out"),
        rolldownOptions: { treeshake: false, checks: { eval: false }, output: { codeSplitting: false } },
      },
    });
    const printed = execFileSync(process.execPath, [join(folder, "out/all.js")], { encoding: "utf8" });
    expect(JSON.parse(printed)).toEqual(["control uses setTimeout"]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
