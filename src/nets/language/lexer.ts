import { SourceError, type Span } from "./syntax";

export interface Lexeme extends Span {
  kind: "name" | "int" | "str" | "symbol" | "end";
  /** As written. A keyword is a symbol. */
  text: string;
}

export const IDENTIFIER = /[\p{ID_Start}_]\p{ID_Continue}*/u;
export const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/u;

/** Python's, and `of`. Those with no use here are kept too, so that every inscription reads as Python. */
const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from
   global if import in is lambda nonlocal not of or pass raise return try while with yield`.split(/\s+/),
);

const WORD = new RegExp(
  `[\\s\\p{Cf}]*(?:(${IDENTIFIER.source})|(\\d[\\w.]*)|(${STRING.source})|(\\*\\*|//|[<>=!:]=|<<|>>|["'].*|&&|\\|\\||[^\\s\\p{Cf}]))`,
  "uy",
);
const WHOLE_IDENTIFIER = new RegExp(`^${IDENTIFIER.source}$`, "u");

export function isIdentifier(text: string): boolean {
  return WHOLE_IDENTIFIER.test(text) && !KEYWORDS.has(text);
}

export function tokenize(source: string): Lexeme[] {
  const lexemes: Lexeme[] = [];
  WORD.lastIndex = 0;
  for (let match = WORD.exec(source); match; match = WORD.exec(source)) {
    const [, name, int, str, symbol = ""] = match;
    const text = name ?? int ?? str ?? symbol;
    const kind = name && !KEYWORDS.has(name) ? "name" : int ? "int" : str ? "str" : "symbol";
    lexemes.push({ kind, text, start: WORD.lastIndex - text.length, end: WORD.lastIndex });
  }
  return lexemes;
}

export function readInt(lexeme: Lexeme): number {
  if (!/^(?:0+|[1-9](?:_?\d)*|0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+)$/i.test(lexeme.text))
    throw new SourceError(`${lexeme.text} is not a whole number as Python writes one.`, lexeme);
  const value = Number(lexeme.text.replaceAll("_", ""));
  if (!Number.isSafeInteger(value))
    throw new SourceError("This number is too large: the limit is 2**53 - 1.", lexeme);
  return value;
}

const ESCAPES: Record<string, string> = {
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export function readString(lexeme: Lexeme): string {
  return lexeme.text
    .slice(1, -1)
    .replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|.)/gu, (whole, code: string) => {
      if (/^[^xuUN0-7]$/u.test(code)) return ESCAPES[code] ?? whole;
      const point = /^\d/.test(code) ? Number.parseInt(code, 8) : Number.parseInt(code.slice(1), 16);
      if (point <= 0x10ffff) return String.fromCodePoint(point);
      throw new SourceError(`The escape ${whole} cannot be read.`, lexeme);
    });
}
