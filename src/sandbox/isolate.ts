import type { PyodideAPI } from "pyodide";

/** The parts of Emscripten's module that hold Python's state. */
interface Emscripten {
  HEAPU8: Uint8Array;
  _sbrk(increment: number): number;
  FS: { streams: (object | null)[]; closeStream(descriptor: number): void };
}

/** Runs Python code, and gives its answer. Python is then as it was before the call, as after a fork. */
export type Isolate = (work: () => string) => string;

/**
 * All of Python's state lies in WebAssembly's memory, from a module's private cache to a setting in C.
 * Copying that back takes milliseconds, where a new runtime takes seconds. Calls may be nested. If the
 * work throws, nothing is put back, and the runtime must be discarded.
 */
export function isolator(pyodide: PyodideAPI, onCrash: (error: unknown) => void): Isolate {
  const emscripten: Emscripten = Reflect.get(pyodide, "_module");
  const { FS } = emscripten;
  /** Copies that are done with. Filling one again is faster than making one. */
  const spare: Uint8Array[] = [];
  return (work) => {
    const size = emscripten._sbrk(0) >>> 0;
    const used = spare.pop();
    const copy = used && used.length >= size ? used : new Uint8Array(size);
    copy.set(emscripten.HEAPU8.subarray(0, size));
    const open = new Set(FS.streams);
    let answer: string;
    try {
      answer = work();
    } catch (error) {
      // The Python frames that wait for the answer cannot be relied on to pass a fatal error up.
      onCrash(error);
      throw error;
    }
    emscripten.HEAPU8.set(copy.subarray(0, size));
    spare.push(copy);
    for (const [descriptor, stream] of FS.streams.entries())
      if (stream && !open.has(stream)) FS.closeStream(descriptor);
    return answer;
  };
}
