import { digest } from "../../base/digest";
import type { SubjectBinding } from "./types";

/** Changes with the code that a run depends on. Recordings hold it, so the same code must keep giving the same. */
export function bindingDigest({ adapter, subject = "", files, tokio }: SubjectBinding): string {
  const texts = files.map(({ path, text }) => [path, text]);
  return digest(JSON.stringify([adapter, subject, texts, ...(tokio ? [tokio] : [])]));
}
