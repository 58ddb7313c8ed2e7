import { UserError } from "../../base/errors";
import { type Channel, openChannel, type RuntimeHost, type RuntimeLost, unlessAborted } from "../channel";

export class Z3Unavailable extends UserError {}

/** Z3 in a thread of its own, which starts on first use. It takes one call at a time. */
export interface Z3 {
  /** Loads it if need be. Throws `Z3Unavailable` if that fails. */
  ready(signal?: AbortSignal): Promise<void>;
  /** What it prints for an SMT-LIB script; nothing if it crashed or outlasted `seconds`. */
  ask(script: string, seconds: number, signal?: AbortSignal): Promise<string | undefined>;
  close(): void;
}

/** With `idleMs`, it is let go once it has been asked nothing for so long. */
export function createZ3(host: RuntimeHost, idleMs?: number): Z3 {
  let channel: Channel | undefined;
  let idle: ReturnType<typeof setTimeout> | undefined;

  const using = <T>(work: Promise<T>): Promise<T> => {
    clearTimeout(idle);
    return work.finally(() => {
      if (idleMs !== undefined) idle = setTimeout(() => channel?.kill(), idleMs);
    });
  };

  const ready = async (signal?: AbortSignal): Promise<void> => {
    signal?.throwIfAborted();
    if (!channel?.isAlive) channel = openChannel(host);
    const loaded = channel.loaded.catch(({ message }: RuntimeLost) => {
      throw new Z3Unavailable(message);
    });
    // A load that was stopped may have stalled, so the next call starts afresh.
    await unlessAborted(loaded, signal).catch((error: unknown) => {
      channel?.kill();
      throw error;
    });
  };

  const ask: Z3["ask"] = async (script, seconds, signal) => {
    await ready(signal);
    signal?.throwIfAborted();
    return channel?.ask(script, { seconds, signal }).catch(() => void signal?.throwIfAborted());
  };

  return {
    ready: (signal) => using(ready(signal)),
    ask: (...args) => using(ask(...args)),
    close: () => channel?.kill(),
  };
}
