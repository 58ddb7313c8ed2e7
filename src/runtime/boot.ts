import type { loadPyodide, PyodideAPI } from "pyodide";
import { droppable, free } from "./archives";
import { hostNow, installClock } from "./clock";
import { isolator } from "./isolate";
import type { RuntimeMessage } from "./protocol";
import type { ReadRuntimeFile, RuntimeFile } from "./runtime-files";
import { CAN_SWITCH_STACKS, installStacks } from "./stacks";

const SIGALRM = 14;
const TICK_MS = 20;
/** The requests of one job follow each other faster than this. */
const IDLE_MS = 1500;
const POLLS_PER_CLOCK_READ = 16;
/** `sandbox.ts` puts this field first, so that a long request is not parsed twice. */
const USES_THREADS = '{"usesThreads":true';

type Loader = typeof loadPyodide;
type Options = NonNullable<Parameters<Loader>[0]>;
type ModuleSettings = Parameters<NonNullable<Options["createPyodideModule"]>>[0];

/** Runs one of the runtime's ES modules, and gives its exports. */
export type ImportModule = (file: RuntimeFile) => Promise<object>;

/**
 * Stands in for the shared buffer that Pyodide polls for signals. A real one needs headers that a
 * static host cannot send; a getter can watch the clock itself. `deadline.py` handles the ticks.
 */
function ticker(): Int32Array {
  let polls = 0;
  let due = 0;
  const buffer = {
    get 0(): number {
      if (++polls % POLLS_PER_CLOCK_READ !== 0 || hostNow() < due) return 0;
      due = hostNow() + TICK_MS;
      return SIGALRM;
    },
    set 0(_cleared: number) {},
  };
  return buffer as unknown as Int32Array;
}

/** The build has taken the module's data out of it (see `scripts/wasm-data.ts`), so it is put into the memory here. */
function withData(settings: ModuleSettings, read: ReadRuntimeFile): ModuleSettings {
  const original = settings.instantiateWasm;
  const instantiateWasm: typeof original = (imports, done) =>
    original?.(imports, (instance, module) => {
      const data = read("pyodide.asm.data");
      new Uint8Array((instance.exports.memory as WebAssembly.Memory).buffer).set(data);
      free(data);
      done(instance, module);
    });
  return Object.assign(settings, { instantiateWasm });
}

async function load(read: ReadRuntimeFile, importModule: ImportModule): Promise<PyodideAPI> {
  const start: Loader = Reflect.get(await importModule("pyodide.mjs"), "loadPyodide");
  const create = Reflect.get(await importModule("pyodide.asm.mjs"), "default");
  globalThis.fetch = async (url) => {
    const name = String(url).split("/").at(-1) as RuntimeFile;
    return new Response(read(name), { headers: { "content-type": "application/wasm" } });
  };
  const options: Options = {
    createPyodideModule: (settings) => create(withData(settings, read)),
    lockFileContents: new TextDecoder().decode(read("pyodide-lock.json")),
    indexURL: "https://runtime.invalid/",
    jsglobals: Object.create(null),
    // The file system is in memory, so `folders.py` may have all of it.
    env: { HOME: "/home/pathwise", PATHWISE_DISPOSABLE_ROOT: "/", PYTHONHASHSEED: "0" },
    enableRunUntilComplete: false,
    stdin: () => null,
  };
  const pyodide = await start(options);
  Reflect.deleteProperty(globalThis, "fetch");
  const discard = { write: (bytes: Uint8Array): number => bytes.length };
  pyodide.setStdout(discard);
  pyodide.setStderr(discard);
  return pyodide;
}

function describe(error: unknown): string {
  const { message } = Object(error);
  return String(message ?? error)
    .trim()
    .slice(-2000);
}

/** Boots Python in the current worker or process. Gives the function that answers a request. */
export async function boot(
  read: ReadRuntimeFile,
  importModule: ImportModule,
  post: (message: RuntimeMessage) => void,
): Promise<(request: string) => void> {
  const crash = (error: unknown): void => post({ kind: "crashed", text: describe(error) });
  try {
    const pyodide = await load(read, importModule);
    const searchPath = pyodide.pyimport("sys").path;
    searchPath.remove("");
    const library = searchPath.toJs().find((entry: string) => entry.endsWith(".zip"));
    const drops = [droppable(pyodide, library, () => read("python_stdlib.zip"))];
    for (const archive of ["packages.zip", "pathwise.zip"] as const) {
      pyodide.FS.writeFile(`/lib/${archive}`, read(archive), { canOwn: true });
      drops.push(droppable(pyodide, `/lib/${archive}`, () => read(archive)));
      searchPath.append(`/lib/${archive}`);
    }
    pyodide.pyimport("pathwise.clock").install(installClock());
    pyodide.pyimport("pathwise.interpreter").prepare();
    const isolation = isolator(pyodide, crash);
    const { isolate, isDirty } = isolation;
    installStacks(pyodide, isolation, crash);
    pyodide.pyimport("pathwise.isolation").install(isolate, isDirty);
    pyodide.pyimport("pathwise.lean_imports").import_test_tools();
    const { handle } = pyodide.pyimport("pathwise.api");
    pyodide.setInterruptBuffer(ticker());
    post({ kind: "ready", text: "" });
    const send = (text: string): void => post({ kind: "event", text });
    const shrink = (): void => {
      for (const drop of [...drops, isolation.shrink]) drop();
    };
    let idle = setTimeout(shrink, IDLE_MS);
    return (request) => {
      clearTimeout(idle);
      // The host then asks a new runtime.
      if (isDirty()) return crash("Earlier code used Pyodide's own interface.");
      const reply = (text: string): void => {
        post({ kind: "reply", text });
        idle = setTimeout(shrink, IDLE_MS);
      };
      try {
        // Only such a request pays for a stack that can be suspended.
        if (CAN_SWITCH_STACKS && request.startsWith(USES_THREADS))
          handle.callPromising(request, send).then(reply, crash);
        else reply(handle(request, send));
      } catch (error) {
        crash(error);
      }
    };
  } catch (error) {
    crash(error);
    return () => {};
  }
}
