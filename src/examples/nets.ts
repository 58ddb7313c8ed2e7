import type { NetDocument } from "../races/net-document";
import type { Workspace } from "../workspace/schema";
import type { Entry } from "./examples";
import { exampleWorkspace, FIRST_EXAMPLE } from "./examples";
import { RACE_NETS } from "./races/catalogue";

const TEXTS = import.meta.glob<string>("./nets/*.net", { query: "?raw", import: "default" });

function workspaceOf(document: NetDocument): Workspace {
  return { ...exampleWorkspace(FIRST_EXAMPLE), view: "nets", nets: { documents: [document], open: 0 } };
}

function entry(name: string, title: string, shows: string): Entry {
  const load: Entry["load"] = async () =>
    workspaceOf({ text: (await TEXTS[`./nets/${name}.net`]?.()) ?? "" });
  return { name, title, shows, load };
}

function raceEntry([name, title, shows]: (typeof RACE_NETS)[number]): Entry {
  const load: Entry["load"] = async () => {
    const { netText = "", binding, scripts, language } = (await import("./races")).builtInRace(name) ?? {};
    const races = { ...binding, scripts, builtIn: name, ...(language && { language }) };
    return workspaceOf({ text: netText, races });
  };
  return { name, title: `Races: ${title}`, shows, load };
}

/** Small enough to be read at a glance. */
export const TEXTBOOK_NETS: Entry[] = [
  entry("producer-consumer", "Producer and consumer", "A buffer with a capacity"),
  entry("dining-philosophers", "Dining philosophers", "A deadlock, and the shortest way into it"),
  entry("readers-writers", "Readers and writers", "Weighted arcs, and an invariant"),
  entry("coloured-philosophers", "Coloured philosophers", "Tokens with values fold a net up"),
  entry("message-queue", "Message queue", "A sequence as a token"),
  entry("sessions", "Sessions", "Fresh identities"),
];

export const NET_EXAMPLES: Entry[] = [...TEXTBOOK_NETS, ...RACE_NETS.map(raceEntry)];
