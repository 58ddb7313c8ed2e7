import type { PyodideAPI } from "pyodide";
import type { Isolator } from "./isolate";

/** What `threads/stacks.py` needs to give each of Python's threads a stack of its own. */
export interface Stacks {
  /** What the stack that asked last is to wait for. As a method's result, Pyodide would wrap it for an event loop. */
  suspension?: Promise<unknown>;
  /** A new stack runs once the current one waits or ends. */
  start(): void;
  suspend(stack: number): void;
  resume(stack: number): void;
  /** Runs a new stack to its end, in isolation. */
  isolate(): void;
  /** A stack will never end, so this runtime must not be used again. */
  leak(): void;
}

/** WebAssembly's JavaScript Promise Integration. */
export const CAN_SWITCH_STACKS = "Suspending" in WebAssembly;

export function installStacks(
  pyodide: PyodideAPI,
  isolator: Isolator,
  onCrash: (error: unknown) => void,
): void {
  const module = pyodide.pyimport("pathwise.threads.stacks");
  const { enter } = module;
  const waiting = new Map<number, (value?: unknown) => void>();
  // Pyodide would start each stack in a task of its own, which takes longer than a short thread does.
  Reflect.get(pyodide, "_api").scheduleCallback = (callback: () => void) => queueMicrotask(callback);
  const stacks: Stacks = {
    start() {
      enter.callPromising().catch(onCrash);
    },
    suspend(stack) {
      stacks.suspension = new Promise((resolve) => waiting.set(stack, resolve));
    },
    resume(stack) {
      waiting.get(stack)?.();
      waiting.delete(stack);
    },
    isolate() {
      // The memory is copied once the stack that asks has been suspended.
      stacks.suspension = Promise.resolve().then(() => isolator.isolateAsync(() => enter.callPromising()));
    },
    leak: isolator.markDirty,
  };
  module.install(stacks);
}
