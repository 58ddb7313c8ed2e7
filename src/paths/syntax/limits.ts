import type { SyntaxProblem } from "./problems";

const MAX_CHARACTERS = 2 * 2 ** 20;
/** From each comment or lone backslash, tree-sitter looks ahead past all that follow it. */
const MAX_COMMENTS_IN_A_ROW = 3000;
const MAX_BACKSLASHES_IN_A_ROW = 100;

/** Why a text is not given to the parser at all. A file is measured on its way in, but a paste or a link is not. */
export function excessOf(text: string): SyntaxProblem | undefined {
  if (text.length > MAX_CHARACTERS)
    return { line: 1, message: "the file is larger than 2 MB, the most that Pathwise takes", isExcess: true };
  let [line, comments, backslashes] = [0, 0, 0];
  const tooMany = (most: number, what: string): SyntaxProblem => ({
    line,
    message: `Pathwise takes at most ${most} lines of ${what} in a row`,
    isExcess: true,
  });
  for (const each of text.split("\n")) {
    line++;
    const code = each.trimStart();
    if (code[0] === "#") comments++;
    else if (code === "\\") backslashes++;
    else if (code) comments = backslashes = 0;
    if (comments > MAX_COMMENTS_IN_A_ROW) return tooMany(MAX_COMMENTS_IN_A_ROW, "comments");
    if (backslashes > MAX_BACKSLASHES_IN_A_ROW) return tooMany(MAX_BACKSLASHES_IN_A_ROW, "a lone backslash");
  }
  return undefined;
}
