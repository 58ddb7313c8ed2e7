import type { Analysis } from "../analysis";

/**
 * Whether it is a helper that the file's own code calls, and that says nothing of what it takes. Those callers decide
 * what it is given, so a search of the whole file checks it through them.
 */
export function isInternal({ module, focal, contract }: Analysis): boolean {
  const isPrivate = focal.nested || focal.name.split(".").some((part) => /^_(?!_.*__$)/.test(part));
  const hasTerms = contract.assume.length + contract.ensure.length > 0;
  const name = focal.shortName.replace(/[^\p{ID_Continue}]/gu, "");
  const mentions = isPrivate
    ? (module.text.match(new RegExp(`(?<!\\p{ID_Continue})${name}(?!\\p{ID_Continue})`, "gu"))?.length ?? 0)
    : 0;
  return !hasTerms && (focal.nested || mentions > 1);
}
