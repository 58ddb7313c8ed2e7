import { UserError } from "../base/errors";
import { type Channel, openChannel, type RuntimeHost, RuntimeLost, unlessAborted } from "./channel";
import { type EventOf, OPERATIONS, type ReplyOf, type RequestName, type Requests } from "./protocol";

export class RuntimeUnavailable extends UserError {}

export interface RequestOptions<Op extends RequestName> {
  onEvent?: (event: EventOf<Op>) => void;
  signal?: AbortSignal;
  /** How many seconds Python may stay silent before it is killed. */
  silenceSeconds?: number;
}

export interface Sandbox {
  /** Starts Python if need be, and resolves when it is up. */
  ready(): Promise<void>;
  /** Requests run one at a time. After one that crashed or was stopped, the next gets a new runtime. */
  request<Op extends RequestName>(
    op: Op,
    request: Requests[Op],
    options?: RequestOptions<Op>,
  ): Promise<ReplyOf<Op>>;
  /** Discards the runtime, and with it all that earlier requests left in memory or in files. */
  renew(): void;
  close(): void;
}

/** With `keepSpare`, a second runtime is started ahead of need, so that a kill costs no wait. */
export function createSandbox(host: RuntimeHost, { keepSpare = false } = {}): Sandbox {
  let current: Channel | undefined;
  let spare: Channel | undefined;
  /** The last to run a user's code, which may have changed what the host keeps for it, such as its library's files. */
  let used: Channel | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  const acquire = async (): Promise<Channel> => {
    if (!current?.isAlive) {
      current = spare?.isAlive ? spare : openChannel(host);
      spare = undefined;
    }
    const runtime = current;
    await runtime.loaded.catch(({ message }: RuntimeLost) => {
      throw new RuntimeUnavailable(`Python could not start: ${message}`);
    });
    return runtime;
  };

  const attempt: Sandbox["request"] = async (op, request, options = {}) => {
    const { onEvent, signal, silenceSeconds = 60 } = options;
    const runtime = await acquire();
    signal?.throwIfAborted();
    // A crash before the first event may be the fault of earlier code, so a new runtime then has a try.
    let mayRetry = runtime === used;
    if ("project" in request) {
      used = runtime;
      // Only code that is run can need killing, so a reader who runs nothing pays for no spare.
      if (keepSpare && !spare?.isAlive) spare = openChannel(host);
    }
    const validated = (kind: "event" | "reply", text: string): unknown => {
      try {
        return OPERATIONS[op][kind].parse(JSON.parse(text));
      } catch {
        runtime.kill();
        throw new RuntimeLost("crashed", "Python sent an answer that makes no sense.");
      }
    };
    try {
      const reply = await runtime.ask(JSON.stringify({ op, ...request }), {
        seconds: silenceSeconds,
        signal,
        onEvent: (text) => {
          const event = validated("event", text);
          mayRetry = false;
          onEvent?.(event as EventOf<typeof op>);
        },
      });
      return validated("reply", reply) as ReplyOf<typeof op>;
    } catch (error) {
      if (mayRetry && error instanceof RuntimeLost && error.reason === "crashed")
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
      if (current === used) current?.kill();
    },
    close: () => {
      current?.kill();
      spare?.kill();
    },
  };
}
