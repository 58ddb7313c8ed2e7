import { STRING_OR_COMMENT } from "../project/tidy/lines";

export interface Token {
  /** What it means to Python. A line's start is a token too, which holds its depth. */
  key: string;
  /** As written, with the space, comments and docstrings before it. */
  text: string;
  /** The number of its statement. */
  statement: number;
}

const TOKEN = new RegExp(
  `[rbfutRBFUT]{0,2}(?=["'])(?:${STRING_OR_COMMENT.source})|#.*|[\\w.\\u0080-\\uffff]+|[-+*/%&|^<>=!:@]+|[^\\s\\\\]`,
  "g",
);
const REST_OF_LINE = /[ \t]*(?:#.*)?(?:\r?\n|$)/y;

/** Python's tokens, near enough to compare two versions of a file. It needs no parser, and takes any text. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  const indents = [0];
  let [end, open, statement] = [0, 0, 0];
  for (const { 0: word, index } of text.matchAll(TOKEN)) {
    if (word.startsWith("#")) continue;
    let space = text.slice(end, index);
    if (tokens.length === 0 || (open <= 0 && /(?<!\\\r?)\n/.test(space))) {
      REST_OF_LINE.lastIndex = index + word.length;
      if (/["']$/.test(word) && REST_OF_LINE.test(text)) continue;
      const indent = space.length - space.lastIndexOf("\n") - 1;
      while ((indents.at(-1) ?? 0) > indent) indents.pop();
      if ((indents.at(-1) ?? 0) < indent) indents.push(indent);
      tokens.push({ key: `\n${indents.length}`, text: space, statement: ++statement });
      space = "";
    }
    open += Number("([{".includes(word)) - Number(")]}".includes(word));
    tokens.push({ key: word.replace(/^'([^"']*)'$/, '"$1"'), text: space + word, statement });
    end = index + word.length;
  }
  return [...tokens, { key: "\n", text: text.slice(end), statement: statement + 1 }];
}

/** Equal for two texts that differ only in layout, comments and docstrings. */
export function codeOf(text: string): string {
  return tokensOf(text)
    .map(({ key }) => key)
    .join(" ");
}
