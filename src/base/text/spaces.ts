/** Joiners are left where a script needs them, which is after a letter that is not ASCII. */
const ODD =
  /[^\P{Zs} ]|[\v\x85\p{Zl}\p{Zp}]|(?<![^\0-\x7f\P{ID_Continue}])[\u200c\u200d]|[^\P{Cf}\u200c\u200d]/u;

function plainFor(character: string): string {
  return /\p{Cf}/u.test(character) ? "" : /\p{Zs}/u.test(character) ? " " : "\n";
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/^\uFEFF+/, "").replace(/\r\r\n|\r\n?/g, "\n");
}

/**
 * Slides and web pages bring non-breaking spaces, invisible marks and soft line breaks. They become what they
 * look like, except within what `literal` matches.
 */
export function withPlainSpaces(text: string, literal = /(?!)/): string {
  if (!ODD.test(text)) return text;
  const literalOrOdd = new RegExp(`(${literal.source})|${ODD.source}`, "gu");
  return text.replace(literalOrOdd, (found, kept?: string) => kept ?? plainFor(found));
}
