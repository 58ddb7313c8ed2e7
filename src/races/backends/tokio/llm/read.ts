import { stretchesOf } from "../../../../llm/code-blocks";
import type { ReplyChange } from "../../../../llm/exchange";
import type { Reply } from "../../../../llm/llm";
import { chooseTest, type Definition, USES_RUN } from "../../../llm/concretise/dialect";

export const RUST_HEADER = "fn scenario(run: &mut Run, adapter: &Api) {";
const TOKEN = /\/\/.*|"(?:\\.|[^"\\\n])*"?|\bfn (\w+)|[{}]/g;

/** Finds functions by their braces alone, so that a test with a syntax error is still found. One may stand inside a `mod`. */
function functionsOf(code: string): (Definition & { header: string })[] {
  const functions = [];
  let open: { name: string; start: number; body?: number } | undefined;
  let depth = 0;
  const upTo = ({ name, start, body }: NonNullable<typeof open>, end?: number) => ({
    name,
    text: code.slice(start, end),
    header: code.slice(start, body),
    isCut: end === undefined,
  });
  for (const { 0: token, 1: name, index } of code.matchAll(TOKEN)) {
    if (name && depth === 0) open = { name, start: index };
    else if (open && token === "{" && depth++ === 0) open.body = index + 1;
    else if (open?.body && token === "}" && --depth === 0) {
      functions.push(upTo(open, index + 1));
      open = undefined;
    }
  }
  return open?.body ? [...functions, upTo(open)] : functions;
}

/** A test in Rust is one function, so all else is left out. */
export function readRustTest({ text, isCut }: Pick<Reply, "text" | "isCut">, changes: ReplyChange[]): string {
  const stretches = stretchesOf(text, isCut, changes);
  // Where there are fences, what stands before them is prose.
  const blocks = stretches.slice(stretches.slice(1).some((each) => USES_RUN.test(each)) ? 1 : 0);
  const test = chooseTest(blocks.flatMap(functionsOf));
  if (!test) {
    const bare = blocks.findLast((block) => USES_RUN.test(block));
    if (bare) changes.push({ note: "Put the bare statements into scenario." });
    const isClosed = bare?.endsWith("}") && !bare.includes("{");
    return bare ? `${RUST_HEADER}\n${bare.replace(/^(?=[^}\n])/gm, "    ")}${isClosed ? "" : "\n}"}` : "";
  }
  const rest = blocks.join("\n").replace(test.text, "").trim();
  if (rest) changes.push({ note: "Left out all but the test's function.", code: rest });
  if (test.header !== RUST_HEADER)
    changes.push({ note: "Gave the test the first line that was asked for.", code: test.header });
  return RUST_HEADER + test.text.slice(test.header.length);
}
