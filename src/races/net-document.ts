import { z } from "zod/mini";
import { stepSchema } from "../nets/net";
import { racesSchema } from "./schema";

const count = z.int().check(z.nonnegative());

const runSchema = z.object({
  /** What the analysis found it for. A run that the user played has none. */
  name: z.optional(z.string()),
  /** From the initial marking. After an edit, some may no longer fire. */
  steps: z.array(stepSchema),
});

export const documentSchema = z.object({
  /** A net is given one once others come or go beside it: see `netIds`. No link or hand-in holds it. */
  id: z.optional(z.string()),
  /** The net itself, exactly as typed, whether or not it can be read. */
  text: z.string(),
  runs: z.optional(z.array(runSchema)),
  /** The marking on show is the one after this many steps of the run with this index. Both default to 0. */
  run: z.optional(count),
  step: z.optional(count),
  /** Of random runs. Without it, 1. */
  seed: z.optional(count),
  races: z.optional(racesSchema),
});

export const netsSchema = z
  .object({
    documents: z.array(documentSchema),
    /** The index of the one on show. */
    open: count,
  })
  .check(z.refine(({ documents, open }) => open < documents.length, "its open net is not among its nets"));

export type NetRun = z.infer<typeof runSchema>;
export type NetDocument = z.infer<typeof documentSchema>;
export type Nets = z.infer<typeof netsSchema>;

/** Each net's identity: its `id`, or else its index. A copy of a net is told apart from the original. */
export function netIds(documents: NetDocument[]): string[] {
  const taken = new Set<string>();
  return documents.map((document, index) => {
    let id = document.id ?? String(index);
    while (taken.has(id) || (id !== document.id && documents.some((other) => other.id === id))) id += "'";
    taken.add(id);
    return id;
  });
}

/** For lists of nets and of drafts, which should not have to load the parser. */
export function netTitle({ text }: NetDocument): string {
  const [, quoted, bare] = text.match(/^net[ \t]+(?:"((?:[^"\\\n]|\\.)+)"|([^\s#"]+))/m) ?? [];
  return quoted?.replace(/\\(["\\])/g, "$1") ?? bare ?? "Untitled net";
}
