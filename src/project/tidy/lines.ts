/** No match starts at an escaped quote, or an unclosed string full of them would take quadratic time. */
export const STRING_OR_COMMENT =
  /(?<!\\)(?:"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*')|#[^\n]*/g;

export interface Line {
  text: string;
  /** What the line starts inside. A line that follows a backslash counts as inside `brackets`. */
  within: "nothing" | "brackets" | "string" | "docstring";
}

const TOKEN = new RegExp(`${STRING_OR_COMMENT.source}|\\\\\\n|[()[\\]{}\\n]|[^\\s\\w]|\\w+`, "g");

/** Tells lines apart without a parser, so it serves for text that is not yet Python. */
export function scanLines(text: string): Line[] {
  const withins: Line["within"][] = ["nothing"];
  let depth = 0;
  let docstring: "not due" | "in header" | "due" = "not due";
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "\n") withins.push(depth > 0 ? "brackets" : "nothing");
    else if (token === "\\\n") withins.push("brackets");
    else if (token.startsWith("#")) continue;
    else {
      for (let at = token.indexOf("\n"); at >= 0; at = token.indexOf("\n", at + 1))
        withins.push(docstring === "due" ? "docstring" : "string");
      if ("([{".includes(token)) depth++;
      else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
      if (token === "def" || token === "class") docstring = "in header";
      else if (docstring === "in header") docstring = token === ":" && depth === 0 ? "due" : docstring;
      else if (!/^[ru]$/i.test(token)) docstring = "not due";
    }
  }
  return text.split("\n").map((line, index) => ({ text: line, within: withins[index] ?? "nothing" }));
}

export function isLiteral({ within }: Line): boolean {
  return within === "string" || within === "docstring";
}

export function startsStatement({ text, within }: Line): boolean {
  return within === "nothing" && /^\s*[^\s#]/.test(text);
}

/** Python measures a line's indentation from its last form feed. */
export function marginOf({ text }: Line): string {
  return (
    text
      .match(/^[ \t\f]*/)?.[0]
      .split("\f")
      .at(-1) ?? ""
  );
}
