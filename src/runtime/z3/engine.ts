import type { RuntimeMessage } from "../protocol";

/** The part of Z3's Emscripten module that is used. Its high-level API needs threads. */
interface Z3Module {
  _Z3_mk_config(): number;
  _Z3_del_config(config: number): void;
  _Z3_mk_context(config: number): number;
  _Z3_del_context(context: number): void;
  _Z3_global_param_reset_all(): void;
  _set_noop_error_handler(context: number): void;
  _malloc(size: number): number;
  _free(pointer: number): void;
  HEAPU8: Uint8Array;
  ccall(name: string, returns: "string", types: "number"[], values: number[]): string;
}

export type InitZ3 = (options: { wasmBinary: Uint8Array; printErr(text: string): void }) => Promise<Z3Module>;

/** Each script gets a context of its own, so that its answer does not depend on those before it. */
function evaluate(z3: Z3Module, script: string): string {
  z3._Z3_global_param_reset_all();
  const config = z3._Z3_mk_config();
  const context = z3._Z3_mk_context(config);
  z3._Z3_del_config(config);
  z3._set_noop_error_handler(context);
  const bytes = new TextEncoder().encode(`${script}\0`);
  const text = z3._malloc(bytes.length);
  z3.HEAPU8.set(bytes, text);
  const answer = z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "number"], [context, text]);
  z3._free(text);
  z3._Z3_del_context(context);
  return answer;
}

/** Starts Z3 in this thread, and gives the handler for scripts. It posts what a Python runtime does. */
export async function startEngine(
  init: InitZ3,
  wasmBinary: Uint8Array,
  post: (message: RuntimeMessage) => void,
): Promise<(script: string) => void> {
  try {
    const z3 = await init({ wasmBinary, printErr: () => {} });
    // The first script pays for compiling much of Z3, which should not count against a query's time.
    evaluate(z3, "(declare-const x Int) (assert (> (* x x) 2)) (check-sat-using smt)");
    post({ kind: "ready", text: "" });
    return (script) => post({ kind: "reply", text: evaluate(z3, script) });
  } catch (error) {
    post({ kind: "crashed", text: String(error) });
    return () => {};
  }
}
