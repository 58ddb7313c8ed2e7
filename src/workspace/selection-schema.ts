import { z } from "zod/mini";

export const selectionSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("path"), id: z.int() }),
  z.object({ kind: z.literal("requirement"), id: z.int() }),
  z.object({ kind: z.literal("test"), name: z.string() }),
  z.object({ kind: z.literal("line"), line: z.int() }),
]);
