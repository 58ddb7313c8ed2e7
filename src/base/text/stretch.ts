const STRIDE = 1024;

/** How far two texts agree, given a way to compare a stretch of them. Long stretches are compared natively. */
function agreement(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const stride of [STRIDE, 1])
    while (length + stride <= most && agree(length, length + stride)) length += stride;
  return length;
}

/** The lengths of the start and the end that two texts share. The two never overlap. */
function sharedEnds(old: string, text: string): [head: number, tail: number] {
  const shorter = Math.min(old.length, text.length);
  const head = agreement(shorter, (from, to) => old.slice(from, to) === text.slice(from, to));
  const tailOf = (whole: string, from: number, to: number): string =>
    whole.slice(whole.length - to, whole.length - from);
  return [head, agreement(shorter - head, (from, to) => tailOf(old, from, to) === tailOf(text, from, to))];
}

/** What each text has between the start and the end that the two share. */
export function differingStretch(old: string, text: string): { removed: string; added: string } {
  const [head, tail] = sharedEnds(old, text);
  return { removed: old.slice(head, old.length - tail), added: text.slice(head, text.length - tail) };
}

/**
 * The one replacement that turns `old` into `text`. It splits no character. It starts at the start of a line,
 * since indentation gives the rest of the line its meaning.
 */
export function changedStretch(old: string, text: string): { start: number; end: number; inserted: string } {
  const [head, shared] = sharedEnds(old, text);
  const tail = /[\uDC00-\uDFFF]/.test(old.charAt(old.length - shared)) ? shared - 1 : shared;
  const start = old.slice(0, head).lastIndexOf("\n") + 1;
  return { start, end: old.length - tail, inserted: text.slice(start, text.length - tail) };
}
