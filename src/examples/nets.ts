import type { Entry } from "./entry";
import { exampleWorkspace, FIRST_EXAMPLE } from "./examples";

const TEXTS = import.meta.glob<string>("./nets/*.net", { query: "?raw", import: "default" });

function entry(name: string, title: string, shows: string): Entry {
  const load: Entry["load"] = async () => ({
    ...exampleWorkspace(FIRST_EXAMPLE),
    view: "nets",
    nets: { documents: [{ text: (await TEXTS[`./nets/${name}.net`]?.()) ?? "" }], open: 0 },
  });
  return { name, title, shows, load };
}

export const NET_EXAMPLES: Entry[] = [
  entry("producer-consumer", "Producer and consumer", "A buffer with a capacity"),
  entry("dining-philosophers", "Dining philosophers", "A deadlock, and the shortest way into it"),
  entry("readers-writers", "Readers and writers", "Weighted arcs, and an invariant"),
  entry("coloured-philosophers", "Coloured philosophers", "Tokens with values fold a net up"),
  entry("message-queue", "Message queue", "A sequence as a token"),
  entry("sessions", "Sessions", "Fresh identities"),
];
