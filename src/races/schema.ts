import { z } from "zod/mini";
import { fileSchema } from "../project/file-schema";
import { scheduleSchema, scriptSchema } from "./scenarios/scenario";

/** One run of a scenario. Its verdict is not stored, since judging a trace runs no code. */
const recordingSchema = z.object({
  schedule: scheduleSchema,
  /** As printed. */
  trace: z.string(),
  /** Of the adapter and the modules that gave the trace. */
  revision: z.string(),
  /** The index of the mark on show. */
  mark: z.int().check(z.nonnegative()),
});

/** What tests an API from a net. */
export const racesSchema = z.object({
  /** Of the adapter and the files. Python under tasks unless given. */
  language: z.optional(z.enum(["python", "threads", "rust"])),
  /** The version that Rust is built with, if not the default. */
  tokio: z.optional(z.string()),
  adapter: z.optional(z.string()),
  /** The modules that the adapter may import. */
  files: z.optional(z.array(fileSchema)),
  /** The path of one of them, which stands in for the module that the adapter imports as `subject`. */
  subject: z.optional(z.string()),
  /** The built-in net that this began as, whose faulty variants are on offer. */
  builtIn: z.optional(z.string()),
  /** Scenarios to list and to run before those that are derived from the net. */
  scripts: z.optional(z.array(scriptSchema)),
  /** The scenario on show. Without a recording, its step is that of the net's run. */
  shown: z.optional(z.object({ script: scriptSchema, recording: z.optional(recordingSchema) })),
});

export type Races = z.infer<typeof racesSchema>;
export type Recording = z.infer<typeof recordingSchema>;
