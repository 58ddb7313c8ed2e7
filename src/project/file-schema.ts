import { z } from "zod/mini";

export function isSafePath(path: string): boolean {
  return path.length < 400 && path.split("/").every((part) => !/^\.{0,2}$|[\\\p{Cc}]/u.test(part));
}

export const fileSchema = z.object({
  path: z.string().check(z.refine(isSafePath, "not a relative path")),
  text: z.string(),
  /** The bytes of a file that is not UTF-8 text. Its `text` is then empty. */
  base64: z.optional(z.base64()),
});
