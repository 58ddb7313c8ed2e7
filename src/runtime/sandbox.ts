import { cachedPerObject } from "../base/collections";
import { CannotRun, UserError } from "../base/errors";
import type { ProjectFile } from "../project/project";
import { type Channel, type RuntimeHost, RuntimeLost, unlessAborted } from "./channel";
import { type EventOf, OPERATIONS, type ReplyOf, type RequestName, type Requests } from "./protocol";
import { NO_PACKAGES, Site, type Supplied, type Supply } from "./site";
import { createSpare } from "./spare";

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
  /** Discards the runtime unless it has work, and says whether it did. */
  rest(): boolean;
  close(): void;
}

interface SandboxOptions {
  /** Whether there is memory for a second runtime while a request is slow. */
  keepSpare?: boolean;
  supply?: Supply;
}

/** Longer than Python's own limit on importing one module. */
const INSTALL_SECONDS = 120;

const mentionsThreads = cachedPerObject(
  ({ path, text }: ProjectFile) =>
    path.endsWith(".py") && /\b(threading|concurrent|to_thread|run_in_executor)\b/.test(text),
);

export function createSandbox(
  host: RuntimeHost,
  { keepSpare = false, supply }: SandboxOptions = {},
): Sandbox {
  const siteOf = cachedPerObject((_: Channel) => new Site());
  let current: Channel | undefined;
  const spare = createSpare(host, keepSpare);
  /** The last to run a user's code, which may have changed what the host keeps for it, such as its library's files. */
  let used: Channel | undefined;
  let pending = 0;
  let queue: Promise<unknown> = Promise.resolve();

  const acquire = async (): Promise<Channel> => {
    if (!current?.isAlive) current = spare.take();
    const runtime = current;
    await runtime.loaded.catch(({ message }: RuntimeLost) => {
      throw new RuntimeUnavailable(`Python could not start: ${message}`);
    });
    return runtime;
  };

  const acquireWith = async (packages: Supplied, signal?: AbortSignal): Promise<Channel> => {
    if (current && !siteOf(current).canTake(packages)) current.kill();
    const runtime = await acquire();
    const request = await siteOf(runtime).requestFor(packages);
    signal?.throwIfAborted();
    if (!request) return runtime;
    const mayRetry = runtime === used;
    try {
      await runtime.ask(JSON.stringify({ op: "install", ...request }), { seconds: INSTALL_SECONDS, signal });
    } catch (error) {
      if (!(error instanceof RuntimeLost)) throw error;
      if (mayRetry && error.reason === "crashed") return acquireWith(packages, signal);
      const names = packages.wheels.map(({ name }) => name).join(", ");
      throw new CannotRun(`Python ${error.reason} while loading these packages: ${names}.`, error.message);
    }
    siteOf(runtime).took(packages);
    return runtime;
  };

  const attempt: Sandbox["request"] = async (op, request, options = {}) => {
    const { onEvent, signal, silenceSeconds = 60 } = options;
    // Python starts while its packages are found.
    if (!current?.isAlive) acquire().catch(() => {});
    const packages =
      supply && ("project" in request || op === "resolve") ? await supply({ op, ...request }) : NO_PACKAGES;
    const runtime = await acquireWith(packages, signal);
    const site = packages === NO_PACKAGES ? undefined : packages.wheels.map(({ id }) => id);
    // A crash before the first event may be the fault of earlier code, so a new runtime then has a try.
    let mayRetry = runtime === used;
    if ("project" in request) used = runtime;
    const watch = spare.standBy(runtime);
    const validated = (kind: "event" | "reply", text: string): unknown => {
      try {
        return OPERATIONS[op][kind].parse(JSON.parse(text));
      } catch {
        runtime.kill();
        throw new RuntimeLost("crashed", "Python sent an answer that makes no sense.");
      }
    };
    try {
      const reply = await runtime.ask(
        JSON.stringify({
          usesThreads: "project" in request && request.project.files.some(mentionsThreads),
          op,
          ...request,
          site,
        }),
        {
          seconds: silenceSeconds,
          signal,
          onEvent: (text) => {
            const event = validated("event", text);
            mayRetry = false;
            watch.heard();
            onEvent?.(event as EventOf<typeof op>);
          },
        },
      );
      return validated("reply", reply) as ReplyOf<typeof op>;
    } catch (error) {
      if (mayRetry && error instanceof RuntimeLost && error.reason === "crashed")
        return attempt(op, request, options);
      throw error;
    } finally {
      watch.ended();
    }
  };

  return {
    ready: async () => {
      await acquire();
    },
    request: (op, request, options = {}) => {
      const turn = queue.then(() => attempt(op, request, options));
      pending++;
      queue = turn.catch(() => {}).then(() => pending--);
      return unlessAborted(turn, options.signal);
    },
    renew: () => {
      if (current === used) current?.kill();
    },
    rest: () => {
      if (pending === 0) current?.kill();
      return pending === 0;
    },
    close: () => {
      current?.kill();
      spare.close();
    },
  };
}
