import { UserError } from "../base/errors";
import {
  type EventOf,
  OPERATIONS,
  type Operation,
  type ReplyOf,
  type Requests,
  type RuntimeMessage,
  runtimeMessage,
} from "./protocol";

/** One Pyodide, somewhere it can do no harm. */
export interface Connection {
  send(text: string): void;
  kill(): void;
}

export type Host = (receive: (message: unknown) => void) => Connection;

export class RuntimeLost extends UserError {
  /** `hung`: it fell silent and was killed. */
  constructor(
    readonly reason: "crashed" | "hung",
    detail: string,
  ) {
    super(detail);
  }
}

export class RuntimeUnavailable extends UserError {}

export interface RequestOptions<Op extends Operation> {
  onEvent?: (event: EventOf<Op>) => void;
  signal?: AbortSignal;
  /** How many seconds Python may stay silent before it is killed. */
  patience?: number;
}

export interface Sandbox {
  /** Starts Python if need be, and resolves when it is up. */
  ready(): Promise<void>;
  /** Requests run one at a time. After one that crashed or was stopped, the next gets a new runtime. */
  request<Op extends Operation>(
    op: Op,
    request: Requests[Op],
    options?: RequestOptions<Op>,
  ): Promise<ReplyOf<Op>>;
  /** Discards the runtime, and with it all that earlier requests left in memory or in files. */
  renew(): void;
  close(): void;
}

interface Runtime extends Connection {
  started: Promise<void>;
  alive: boolean;
  /** It has run a user's code, which may have changed what the host keeps for it, such as its library's files. */
  used: boolean;
  listen: (message: RuntimeMessage) => void;
}

const BOOT_SECONDS = 180;

function startRuntime(host: Host): Runtime {
  let listen: Runtime["listen"] = () => {};
  let timer: ReturnType<typeof setTimeout>;
  const started = new Promise<void>((resolve, reject) => {
    listen = ({ kind, text }) => {
      clearTimeout(timer);
      if (kind === "ready") resolve();
      else reject(new RuntimeUnavailable(`Python could not start: ${text}`));
    };
  });
  started.catch(() => runtime.kill());
  const connection = host((message) => {
    const parsed = runtimeMessage.safeParse(message);
    if (!parsed.success || !runtime.alive) return;
    runtime.listen(parsed.data);
    if (parsed.data.kind === "crashed") runtime.kill();
  });
  const runtime: Runtime = {
    started,
    alive: true,
    used: false,
    listen,
    send: connection.send,
    kill: () => {
      clearTimeout(timer);
      runtime.alive = false;
      connection.kill();
    },
  };
  timer = setTimeout(
    () => listen({ kind: "crashed", text: "it took too long to load." }),
    BOOT_SECONDS * 1000,
  );
  return runtime;
}

function exchange<Op extends Operation>(
  runtime: Runtime,
  op: Op,
  request: Requests[Op],
  options: RequestOptions<Op>,
): Promise<ReplyOf<Op>> {
  const { onEvent, signal, patience = 60 } = options;
  return new Promise((resolve, reject) => {
    let watchdog: ReturnType<typeof setTimeout> | undefined;
    const settle = (): void => {
      clearTimeout(watchdog);
      signal?.removeEventListener("abort", abort);
      runtime.listen = () => {};
    };
    const giveUp = (error: unknown): void => {
      settle();
      runtime.kill();
      reject(error);
    };
    const abort = (): void => giveUp(signal?.reason);
    const watch = (): void => {
      clearTimeout(watchdog);
      watchdog = setTimeout(
        () => giveUp(new RuntimeLost("hung", "Python stopped answering.")),
        patience * 1000,
      );
    };
    runtime.listen = ({ kind, text }) => {
      if (kind === "crashed") return giveUp(new RuntimeLost("crashed", text));
      watch();
      let value: unknown;
      try {
        value = OPERATIONS[op][kind === "event" ? "event" : "reply"].parse(JSON.parse(text));
      } catch {
        return giveUp(new RuntimeLost("crashed", "Python sent an answer that makes no sense."));
      }
      if (kind === "event") return onEvent?.(value as EventOf<Op>);
      settle();
      resolve(value as ReplyOf<Op>);
    };
    signal?.addEventListener("abort", abort);
    watch();
    runtime.send(JSON.stringify({ op, ...request }));
  });
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** With `keepSpare`, a second runtime waits in the wings, so that a kill costs no boot. */
export function createSandbox(host: Host, { keepSpare = false } = {}): Sandbox {
  let current: Runtime | undefined;
  let spare: Runtime | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  const acquire = async (): Promise<Runtime> => {
    if (!current?.alive) {
      current = spare?.alive ? spare : startRuntime(host);
      spare = undefined;
    }
    const runtime = current;
    await runtime.started;
    return runtime;
  };

  const attempt: Sandbox["request"] = async (op, request, options = {}) => {
    const runtime = await acquire();
    options.signal?.throwIfAborted();
    let isBlameless = runtime.used;
    if ("project" in request) {
      runtime.used = true;
      // Only code that is run can need killing, so a reader who runs nothing pays for no spare.
      if (keepSpare && !spare?.alive) spare = startRuntime(host);
    }
    try {
      return await exchange(runtime, op, request, {
        ...options,
        onEvent: (event) => {
          isBlameless = false;
          options.onEvent?.(event);
        },
      });
    } catch (error) {
      // A crash before anything was done may be the fault of earlier code, so a new runtime has a try.
      if (isBlameless && error instanceof RuntimeLost && error.reason === "crashed")
        return attempt(op, request, options);
      throw error;
    }
  };

  return {
    ready: async () => {
      await acquire();
    },
    request: (op, request, options = {}) => {
      const turn = queue.then(() => attempt(op, request, options));
      queue = turn.catch(() => {});
      return unlessAborted(turn, options.signal);
    },
    renew: () => {
      if (current?.used) current.kill();
    },
    close: () => {
      current?.kill();
      spare?.kill();
    },
  };
}
