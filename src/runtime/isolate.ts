import type { PyodideAPI } from "pyodide";
import { free } from "./archives";

/** The parts of Emscripten's module that hold Python's state. */
interface Emscripten {
  HEAPU8: Uint8Array;
  _sbrk(increment: number): number;
  _emscripten_stack_get_end(): number;
  _emscripten_stack_get_current(): number;
  finalizationRegistry: Pick<FinalizationRegistry<unknown>, "register" | "unregister">;
  FS: { streams: ({ fd: number | null } | null)[] };
}

/** Runs Python code, and gives its answer. Python is then as it was before the call, as after a fork. */
export type Isolate = (work: () => string) => string;

export interface Isolator {
  isolate: Isolate;
  isolateAsync(work: () => Promise<string>): Promise<string>;
  /** The code has used Pyodide's JavaScript side, which may keep addresses in the memory. Nothing is put back then. */
  isDirty(): boolean;
  markDirty(): void;
  /** Frees the room that copies are made in. The next call pays some milliseconds for it. */
  shrink(): void;
}

/** The stack of a suspended thread lies below the pointer, so once threads are used, this much more is copied. */
const STACK_MARGIN = 2 ** 20;

/** Calls `onUse` when Python code uses `pyodide_js`, its one way to a promise or a timer. */
function watchJavaScript(pyodide: PyodideAPI, onUse: () => void): void {
  pyodide.runPython(
    "import sys\nfor name in [name for name in sys.modules if name.startswith('pyodide_js')]: del sys.modules[name]",
    { globals: pyodide.toPy({}) },
  );
  const get = (target: object, name: PropertyKey): unknown => {
    onUse();
    return Reflect.get(target, name);
  };
  pyodide.registerJsModule("pyodide_js", new Proxy(pyodide, { get }));
}

/**
 * All of Python's state lies in WebAssembly's memory, from a module's private cache to a setting in C.
 * Copying that back takes milliseconds, where a new runtime takes seconds. Calls may be nested. If the
 * work throws, nothing is put back, and the runtime must be discarded.
 */
export function isolator(pyodide: PyodideAPI, onCrash: (error: unknown) => void): Isolator {
  const emscripten: Emscripten = Reflect.get(pyodide, "_module");
  const { FS } = emscripten;
  /** Buffers from earlier calls. Filling one again is faster than making one. */
  const spare: Uint8Array<ArrayBuffer>[] = [];
  const stackEnd = emscripten._emscripten_stack_get_end();
  // A finalizer would free an object in a memory that has been put back since.
  emscripten.finalizationRegistry = { register() {}, unregister: () => false };
  let isDirty = false;
  watchJavaScript(pyodide, () => {
    isDirty = true;
  });
  // Pyodide reads the module while it registers it, which is no use by the user's code.
  isDirty = false;

  let margin = 0;

  /** Gives the function that puts all back. */
  const save = (): (() => void) => {
    const size = emscripten._sbrk(0) >>> 0;
    const used = spare.pop();
    const copy = used && used.length >= size ? used : new Uint8Array(size);
    // Most of the stack's 10 MB is never touched, and costs no memory unless it is copied.
    const stackUsed = Math.max(stackEnd, emscripten._emscripten_stack_get_current() - margin);
    const copyOver = (from: Uint8Array, to: Uint8Array): void => {
      to.set(from.subarray(0, stackEnd));
      to.set(from.subarray(stackUsed, size), stackUsed);
    };
    copyOver(emscripten.HEAPU8, copy);
    const streams = [...FS.streams];
    return () => {
      if (isDirty) return;
      copyOver(copy, emscripten.HEAPU8);
      spare.push(copy);
      // Code may also have closed a descriptor that it did not open, as `open(0).read()` does.
      FS.streams.splice(0, Infinity, ...streams);
      for (const [descriptor, stream] of streams.entries()) if (stream) stream.fd = descriptor;
    };
  };
  // The Python frames that wait for the answer cannot be relied on to pass a fatal error up.
  const crash = (error: unknown): never => {
    onCrash(error);
    throw error;
  };

  return {
    isolate(work) {
      const restore = save();
      try {
        const answer = work();
        restore();
        return answer;
      } catch (error) {
        return crash(error);
      }
    },
    async isolateAsync(work) {
      margin = STACK_MARGIN;
      const restore = save();
      const answer = await work().catch(crash);
      restore();
      return answer;
    },
    shrink() {
      for (const copy of spare.splice(0)) free(copy);
    },
    isDirty: () => isDirty,
    markDirty() {
      isDirty = true;
    },
  };
}
