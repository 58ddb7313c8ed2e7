import { z } from "zod/mini";
import { stepSchema } from "../nets/net";
import { racesSchema } from "./races-schema";

const count = z.int().check(z.nonnegative());

const runSchema = z.object({
  /** What the analysis found it for. A run that the user played has none. */
  name: z.optional(z.string()),
  /** From the initial marking. After an edit, some may no longer fire. */
  steps: z.array(stepSchema),
});

export const documentSchema = z.object({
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

/** For lists of nets and of drafts, which should not have to load the parser. */
export function netTitle({ text }: NetDocument): string {
  const [, quoted, bare] = text.match(/^net[ \t]+(?:"((?:[^"\\\n]|\\.)+)"|([^\s#"]+))/m) ?? [];
  return quoted?.replace(/\\(["\\])/g, "$1") ?? bare ?? "Untitled net";
}
