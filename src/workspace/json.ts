import { withoutFences } from "../base/text/fences";
import { withPlainSpaces } from "../base/text/spaces";

const STRING = /(?<!\\)"[^"\\\n]*(?:\\.[^"\\\n]*)*"/;

/** Each engine words it in its own way, and Safari gives no place. */
function faultyLine(text: string, { message }: Error): number | undefined {
  const position = message.match(/ at position (\d+)/)?.[1];
  if (position) return text.slice(0, Number(position)).split("\n").length;
  return Number(message.match(/ at line (\d+)/)?.[1]) || undefined;
}

/** JSON, also as it comes out of a chat or a slide. Otherwise `fault` ends the sentence "it is not valid JSON". */
export function parseJson(given: string): { value: unknown } | { fault: string } {
  try {
    return { value: JSON.parse(given) };
  } catch {}
  let text = given;
  try {
    text = withPlainSpaces(withoutFences(given, /^\s*\{/), STRING);
    return { value: JSON.parse(text) };
  } catch (error) {
    const curly = text.search(/^[\s{]{0,9}[“„]/m);
    if (curly >= 0) return { fault: ", since its quotes are curly. Send it as a file, and not as text" };
    const line = faultyLine(text, error as Error);
    return { fault: line ? ` at line ${line}` : "" };
  }
}

/** The fields of `given` that `kept` lacks, such as `exercise.deadline`. */
export function fieldsLost(given: unknown, kept: unknown, path = ""): string[] {
  if (typeof given !== "object" || given === null || typeof kept !== "object" || kept === null) return [];
  return Object.entries(given).flatMap(([key, value]) => {
    const inner = Array.isArray(given) ? path : path ? `${path}.${key}` : key;
    return Object.hasOwn(kept, key) ? fieldsLost(value, Reflect.get(kept, key), inner) : [inner];
  });
}

/** The first few, for a message. Anyone can write a field of any length. */
export function nameFields(fields: string[]): string {
  return fields
    .slice(0, 3)
    .map((field) => field.slice(0, 60))
    .join(", ");
}
