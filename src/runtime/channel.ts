import { UserError } from "../base/errors";
import { type RuntimeMessage, runtimeMessage } from "./protocol";

/** Starts one Pyodide or one Z3 in a worker or a process, and passes on all that it posts. */
export type RuntimeHost = (receive: (message: unknown) => void) => { send(text: string): void; kill(): void };

export class RuntimeLost extends UserError {
  /** `hung`: it fell silent and was killed. */
  constructor(
    readonly reason: "crashed" | "hung",
    detail: string,
  ) {
    super(detail);
  }
}

interface Listener {
  /** How long the runtime may stay silent before it is killed. */
  seconds: number;
  signal?: AbortSignal;
  onEvent?: (text: string) => void;
}

/** A runtime that answers one text at a time. It cannot be interrupted, so a stop or a timeout kills it. */
export interface Channel {
  /** Rejects with a `RuntimeLost` if it does not load. */
  loaded: Promise<unknown>;
  isAlive: boolean;
  /** Gives the reply. It rejects with a `RuntimeLost`, the signal's reason, or what `onEvent` threw. */
  ask(text: string, listener: Listener): Promise<string>;
  kill(): void;
}

const LOAD_SECONDS = 180;

export function openChannel(host: RuntimeHost): Channel {
  let receive: ((message: RuntimeMessage) => void) | undefined;
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  let hasLoaded = false;

  const connection = host((message) => {
    const { data } = runtimeMessage.safeParse(message);
    if (!data || !channel.isAlive) return;
    hasLoaded = true;
    receive?.(data);
    if (data.kind === "crashed") channel.kill();
  });

  const reply = ({ seconds, signal, onEvent }: Listener, ifSilent: string): Promise<string> =>
    new Promise((resolve, reject) => {
      const stopListening = (): void => {
        clearTimeout(watchdog);
        signal?.removeEventListener("abort", abort);
        receive = undefined;
      };
      const giveUp = (error: unknown): void => {
        stopListening();
        channel.kill();
        reject(error);
      };
      const abort = (): void => giveUp(signal?.reason);
      const watch = (): void => {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => giveUp(new RuntimeLost("hung", ifSilent)), seconds * 1000);
      };
      receive = ({ kind, text }) => {
        if (kind === "crashed") return giveUp(new RuntimeLost("crashed", text));
        if (kind !== "event") {
          stopListening();
          return resolve(text);
        }
        watch();
        try {
          onEvent?.(text);
        } catch (error) {
          giveUp(error);
        }
      };
      signal?.addEventListener("abort", abort);
      watch();
    });

  const channel: Channel = {
    loaded: reply({ seconds: LOAD_SECONDS }, "it took too long to load."),
    isAlive: true,
    ask: (text, listener) => {
      connection.send(text);
      return reply(listener, "Python stopped answering.");
    },
    kill: () => {
      // The timer for loading would keep a command from ending.
      if (!hasLoaded) clearTimeout(watchdog);
      channel.isAlive = false;
      connection.kill();
    },
  };
  // Nobody may be waiting for a spare runtime.
  channel.loaded.catch(() => {});
  return channel;
}

/** Stops waiting at the signal, and lets the work go on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
