import { STRING_OR_COMMENT } from "./source";

const TOKEN = new RegExp(`${STRING_OR_COMMENT.source}|[()[\\]{},\\n]|[=!<>:]?=`, "g");
const BEFORE_TYPE_PARAMETERS = /\b(?:def|class|type)\s+[\p{ID_Continue}]+\s*$/u;

/**
 * Blanks what tree-sitter-python wrongly rejects, keeping every offset: line breaks inside
 * brackets (it minds their indentation) and the defaults of type parameters.
 */
export function maskForParser(text: string): string {
  const masked = text.split("");
  let depth = 0;
  let inTypeParameters = false;
  let defaultStart: number | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (depth === 1 && defaultStart !== undefined && (token === "," || token === "]")) {
      masked.fill(" ", defaultStart, index);
      defaultStart = undefined;
    }
    if ("([{".includes(token)) {
      if (depth++ === 0) {
        const before = text.slice(Math.max(0, index - 200), index);
        inTypeParameters = token === "[" && BEFORE_TYPE_PARAMETERS.test(before);
      }
    } else if (")]}".includes(token)) {
      depth = Math.max(0, depth - 1);
    } else if (depth > 0 && (token === "\n" || token.startsWith("#"))) {
      masked.fill(" ", text[index - 1] === "\\" ? index - 1 : index, index + token.length);
    } else if (token === "=" && depth === 1 && inTypeParameters) {
      defaultStart = index;
    }
  }
  return masked.join("");
}
