import { z } from "zod/mini";

/** All that a workspace or a link says of a package. It has no address, so a link cannot choose where a fetch goes. */
export const pinSchema = z.object({
  name: z.string().check(z.regex(/^[a-z0-9][a-z0-9-]{0,99}$/)),
  version: z.string().check(z.regex(/^[\w.+!-]{1,60}$/)),
});
export type Pin = z.infer<typeof pinSchema>;
