import { baseName } from "../base/file-paths";
import type { Criterion } from "../paths/criteria/names";
import { newWorkspace, readWorkspace } from "../workspace/schema";
import { type Entry, EXAMPLES, exampleWorkspace } from "./examples";
import { LESSONS } from "./lessons";
import { NET_EXAMPLES } from "./nets";

export const PATH_EXAMPLES: Entry[] = EXAMPLES.map((example) => ({
  name: example.file.replace(/\.\w+$/, "").replaceAll("_", "-"),
  title: example.title,
  shows: example.shows,
  load: async () => exampleWorkspace(example),
}));

const GRAPHS = import.meta.glob<string>("./graphs/*.edges", { query: "?raw", import: "default" });

function graphEntry(name: string, criterion: Criterion, title: string, shows: string): Entry {
  const path = `${name}.edges`;
  const load: Entry["load"] = async () => {
    const text = (await GRAPHS[`./graphs/${path}`]?.()) ?? "";
    return { ...newWorkspace([{ path, text }], path), criterion };
  };
  return { name, title, shows, load };
}

export const GRAPH_EXAMPLES: Entry[] = [
  graphEntry("two-loops", "prime", "Two loops", "Prime paths, and test paths that tour them"),
  graphEntry("defs-and-uses", "all-du-paths", "Defs and uses", "Data flow without code"),
];

const THREADED = import.meta.glob<string>("./threads/*.py", { query: "?raw", import: "default" });

/** The names that the examples' code comes under. */
export const EXAMPLE_FILES = [...EXAMPLES.map(({ file }) => file), ...Object.keys(THREADED).map(baseName)];

function threadEntry(name: string, path: string, focal: string, title: string, shows: string): Entry {
  const load: Entry["load"] = async () =>
    newWorkspace([{ path, text: (await THREADED[`./threads/${path}`]?.()) ?? "" }], path, focal);
  return { name, title, shows, load };
}

export const THREAD_EXAMPLES: Entry[] = [
  threadEntry(
    "lost-update",
    "visits.py",
    "VisitCounter.visit",
    "A lost update",
    "Two threads add one, and only one counts",
  ),
  threadEntry(
    "check-then-act",
    "seats.py",
    "Flight.book",
    "Check, then act",
    "Every step holds the lock, and it still races",
  ),
  threadEntry("lock-order", "transfers.py", "Account.transfer", "Lock order", "Two transfers that deadlock"),
];

/** Each is a real run, as `npm run bench:llm -- --example` wrote it. */
export const EXPERIMENT_EXAMPLES: Entry[] = [
  {
    name: "symprompt",
    title: "Path prompts for SmolLM3 3B",
    shows: "A recorded run on 16 functions, with each prompt and reply",
    load: async () =>
      readWorkspace((await import("./experiments/smollm3.pathwise.json?raw")).default, "example"),
  },
];

const BY_FRAGMENT = new Map<string, Entry>([
  ...[...PATH_EXAMPLES, ...GRAPH_EXAMPLES, ...THREAD_EXAMPLES, ...NET_EXAMPLES, ...EXPERIMENT_EXAMPLES].map(
    (entry) => [`#example/${entry.name}`, entry] as const,
  ),
  ...LESSONS.map((entry) => [`#lesson/${entry.name}`, entry] as const),
]);

export const SHORT_LINKS = [...BY_FRAGMENT.keys()];

export function isShortLink(fragment: string): boolean {
  return /^#(example|lesson)(\/|%2F)/i.test(fragment);
}

/** Forgives a link that was typed from a slide, or that ends a sentence. */
export function entryNamed(fragment: string): Entry | undefined {
  return BY_FRAGMENT.get(fragment.toLowerCase().replace("%2f", "/").replace(/\W+$/, ""));
}

export function fragmentOf(entry: Entry): string | undefined {
  return SHORT_LINKS.find((fragment) => BY_FRAGMENT.get(fragment) === entry);
}
