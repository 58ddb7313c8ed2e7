import type { BackendName } from "../../races/backends/backends";
import type { Script } from "../../races/scenarios/scenario";
import type { SubjectBinding } from "../../races/search/types";

/** The subject, with one fault put in. */
export interface Variant {
  name: string;
  title: string;
  text: string;
}

export interface BuiltInRace {
  name: string;
  title: string;
  shows: string;
  netText: string;
  /** As a workspace stores it, so absent for the default. */
  language?: BackendName;
  binding: SubjectBinding;
  /** Scenarios that come with the net, to be listed first. */
  scripts: Script[];
  /** Each can replace the text of the binding's first file. */
  variants: Variant[];
}

export const RACE_NETS = [
  ["asyncio-barrier", "asyncio.Barrier", "A real fault: two tasks get the same index"],
  ["channel", "Bounded channel", "Permits, and faults to switch on"],
  ["asyncio-lock", "asyncio.Lock", "Blocking, cancelling and fairness"],
  ["asyncio-semaphore", "asyncio.Semaphore", "A permit that races with a cancellation"],
  ["asyncio-event", "asyncio.Event", "A wake-up that races with clear"],
  ["asyncio-condition", "asyncio.Condition", "Notifications that must not be lost"],
  ["asyncio-queue", "asyncio.Queue", "Producers, consumers and shutdown"],
  ["tokio-mpsc", "Tokio mpsc", "Rust: a Cargo project that drives the real channel", "rust"],
  ["tokio-semaphore", "Tokio Semaphore", "Rust: fair waiting for several permits, and closing", "rust"],
  ["tokio-broadcast", "Tokio broadcast", "Rust: receivers that lag, and weak senders", "rust"],
  ["tokio-watch", "Tokio watch", "Rust: one value, and who has seen it", "rust"],
] as const;

const CHANNEL_FAULTS = [
  [
    "early-end",
    "Ends while a permit is out",
    "return self.is_closed and self._permits == 0",
    "return self.is_closed",
  ],
  ["silent-release", "Releasing a permit wakes no receiver", "        self._channel._wake_receivers()\n", ""],
  [
    "lost-slot",
    "A cancelled sender keeps its slot",
    "except (asyncio.CancelledError, Closed):",
    "except Closed:",
  ],
  [
    "late-send",
    "A woken sender ignores close",
    "            await turn\n            if self.is_closed:\n",
    "            if not await turn:\n",
  ],
  [
    "last-first",
    "The last sender in line goes first",
    "turn = self._senders.popleft()\n            if not turn.done():\n                turn.set_result(True)",
    "turn = self._senders.pop()\n            if not turn.done():\n                turn.set_result(True)",
  ],
  [
    "stale-check",
    "A woken receiver does not look again",
    "while not self._items and not self._has_ended():",
    "if not self._items and not self._has_ended():",
  ],
] as const;

const PAPER_SCRIPT: Script = {
  family: "partial-order",
  title: "The seven events of the SyncPetri paper",
  steps: [
    { transition: "set_up", binding: { capacity: "1" } },
    { transition: "reserve" },
    { transition: "spawn" },
    { transition: "permit_send" },
    { transition: "close" },
    { transition: "receive" },
    { transition: "try_send_closed", binding: { item: "Item(2)" } },
    { transition: "receive_end" },
  ],
  order: [
    [2, 5],
    [5, 6],
    [6, 7],
    [7, 8],
  ],
};

/** `read` gives the text of a file in this folder. */
export function builtInRaces(read: (file: string) => string): BuiltInRace[] {
  return RACE_NETS.map(([name, title, shows, language]) => {
    const adapter = read(
      language ? `${name.replace("-", "_")}_adapter.rs` : `${name.replace(/^\w+-/, "")}_adapter.py`,
    );
    const common = { name, title, shows, language, netText: read(`${name}.net`) };
    if (name !== "channel") return { ...common, binding: { adapter, files: [] }, scripts: [], variants: [] };
    const text = read("channel.py");
    return {
      ...common,
      binding: { adapter, files: [{ path: "channel.py", text }] },
      scripts: [PAPER_SCRIPT],
      variants: CHANNEL_FAULTS.map(([name, title, right, wrong]) => ({
        name,
        title,
        text: text.replace(right, wrong),
      })),
    };
  });
}
