/** Both languages spell these alike. */
export const USES_RUN = /\brun\.(call|expect|cancel)\(/;

export interface Definition {
  name: string;
  text: string;
  /** It may lack its end. */
  isCut: boolean;
}

/** A reply may repeat the prompt's first line of the test, and go on in another block. */
function hasBody(text: string): boolean {
  return text.split("run", 3).length > 2 || USES_RUN.test(text);
}

/** Takes the last test that is not cut short, since a reply may first repeat what it was shown. */
export function chooseTest<T extends Definition>(functions: T[]): T | undefined {
  const named = functions.filter(({ name, text }) => name === "scenario" && hasBody(text));
  const tests = named.length > 0 ? named : functions.filter(({ text }) => USES_RUN.test(text));
  return tests.findLast(({ isCut }) => !isCut) ?? tests.at(-1);
}
