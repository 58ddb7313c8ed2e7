import { IDENTIFIER, STRING } from "../language/lexer";

const BARE_NAME = new RegExp(`^${IDENTIFIER.source}`, "u");
const QUOTED_NAME = /^"(?:[^"\\]|\\.)*"/;
const QUOTED_FIELD = /^`(?:[^`\\]|\\.)*`/;
/** A string that is not closed runs to the end of the line. */
const FIELD = new RegExp(`^(?:${STRING.source}|["'].*|[^#"']+)*`, "u");
const FIELD_BEFORE_EQUALS = new RegExp(`^(?:${STRING.source}|["'].*|[^#="']+)*`, "u");

/** A value, and the length of the text that it was read from. */
export interface Scanned {
  value: string;
  length: number;
}

function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[`\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function unquote(quoted: string): Scanned | undefined {
  try {
    return { value: JSON.parse(`"${quoted.slice(1, -1)}"`), length: quoted.length };
  } catch {
    return undefined;
  }
}

export function scanName(text: string): Scanned | undefined {
  const bare = text.match(BARE_NAME)?.[0];
  if (bare) return { value: bare, length: bare.length };
  const quoted = text.match(QUOTED_NAME)?.[0];
  return quoted ? unquote(quoted) : undefined;
}

/** Up to a comment, or to `=` for a place's type. Backticks hold text that could not stand there bare. */
export function scanField(text: string, endsAtEquals = false): Scanned {
  const quoted = text.match(QUOTED_FIELD)?.[0];
  const unquoted = quoted && unquote(quoted);
  if (unquoted) return unquoted;
  const value = (text.match(endsAtEquals ? FIELD_BEFORE_EQUALS : FIELD)?.[0] ?? "").trimEnd();
  return { value, length: value.length };
}

export function printName(name: string): string {
  return name.match(BARE_NAME)?.[0] === name ? name : quote(name);
}

export function printField(text: string, endsAtEquals = false): string {
  // An open quote in a type could pair with one in the tokens that follow it.
  const isRisky = /^[\s`]|[\p{Cc}\p{Cs}\u2028\u2029]/u.test(text) || (endsAtEquals && /["']/.test(text));
  return !isRisky && scanField(text, endsAtEquals).value === text ? text : `\`${quote(text).slice(1, -1)}\``;
}
