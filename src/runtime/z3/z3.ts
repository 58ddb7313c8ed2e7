import { UserError } from "../../base/errors";
import { type RuntimeMessage, runtimeMessage } from "../protocol";
import type { Connection, Host } from "../sandbox";

const LOAD_SECONDS = 120;

export class Z3Unavailable extends UserError {}

/** Z3 in a thread of its own, which starts on first use. It takes one call at a time. */
export interface Z3 {
  /** Loads it if need be. Throws `Z3Unavailable` if that fails. */
  ready(signal?: AbortSignal): Promise<void>;
  /** What it prints for an SMT-LIB script; nothing if it crashed or outlasted `seconds`. */
  ask(script: string, seconds: number, signal?: AbortSignal): Promise<string | undefined>;
  close(): void;
}

export function createZ3(host: Host): Z3 {
  let connection: Connection | undefined;
  let listen: (message: RuntimeMessage) => void = () => {};

  const close = (): void => {
    connection?.kill();
    connection = undefined;
  };

  /** Z3 cannot be interrupted, so a stop or a timeout ends its thread. */
  const nextMessage = (seconds: number, signal: AbortSignal | undefined): Promise<RuntimeMessage> =>
    new Promise((resolve, reject) => {
      const giveUp = (): void => listen({ kind: "crashed", text: "it took too long" });
      const timer = setTimeout(giveUp, seconds * 1000);
      signal?.addEventListener("abort", giveUp);
      listen = (message) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
        listen = () => {};
        if (message.kind === "crashed") close();
        if (signal?.aborted) reject(signal.reason);
        else resolve(message);
      };
    });

  const ready = async (signal?: AbortSignal): Promise<void> => {
    signal?.throwIfAborted();
    if (connection) return;
    const started: Connection = host((message) => {
      if (connection === started) listen(runtimeMessage.parse(message));
    });
    connection = started;
    const { kind, text } = await nextMessage(LOAD_SECONDS, signal);
    if (kind !== "ready") throw new Z3Unavailable(text);
  };

  return {
    ready,
    close,
    ask: async (script, seconds, signal) => {
      await ready(signal);
      connection?.send(script);
      const { kind, text } = await nextMessage(seconds, signal);
      return kind === "reply" ? text : undefined;
    },
  };
}
