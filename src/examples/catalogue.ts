import type { Entry } from "./entry";
import { EXAMPLES, exampleWorkspace } from "./examples";
import { EXPERIMENT_EXAMPLES } from "./experiments";
import { GRAPH_EXAMPLES } from "./graphs";
import { LESSONS } from "./lessons";
import { NET_EXAMPLES } from "./nets";

export const PATH_EXAMPLES: Entry[] = EXAMPLES.map((example) => ({
  name: example.file.replace(/\.\w+$/, "").replaceAll("_", "-"),
  title: example.title,
  shows: example.shows,
  load: async () => exampleWorkspace(example),
}));

const BY_FRAGMENT = new Map<string, Entry>([
  ...[...PATH_EXAMPLES, ...GRAPH_EXAMPLES, ...NET_EXAMPLES, ...EXPERIMENT_EXAMPLES].map(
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
