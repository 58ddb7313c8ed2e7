import type { Change } from "../../llm/records";
import { dedent } from "../../paths/syntax/tidy";

const OPENING = /(?:^[ \t]*|(?<=[:.!] ?))(`{3,}|~{3,})[ \t]*([^\s`]*)[^\n`]*\n/m;
const PYTHON = /^(py(thon)?3?|pytest|)$|^py(thon)?\W/i;
const STARTS_CODE =
  /^((async )?def |class \w+[(:]|import \w|from \S+ import |@\w|assert |with .*:$|\w+ = |[ \t]+(?![-*\d])\S)/m;

/** Some chat templates open the thought themselves, so only its end is in the reply. */
export function withoutReasoning(reply: string): string {
  return reply
    .replace(/\r\n?/g, "\n")
    .replace(/<(think|thinking|reasoning)>[\s\S]*?(<\/\1>|$)/g, "")
    .replace(/^[\s\S]*<\/think>/, "");
}

interface Block {
  language: string;
  code: string;
  isClosed: boolean;
}

function fencedBlocks(text: string): Block[] {
  const opening = OPENING.exec(text);
  if (!opening) return [];
  const [whole, fence = "", language = ""] = opening;
  const rest = text.slice(opening.index + whole.length);
  const closing = new RegExp(`${fence}${fence[0]}*[ \\t]*$`, "m").exec(rest);
  const block = { language, code: rest.slice(0, closing?.index), isClosed: closing !== null };
  return [block, ...(closing ? fencedBlocks(rest.slice(closing.index + closing[0].length)) : [])];
}

/** The stretches of a reply that may be Python. `isCut` says that it ended at the limit on tokens. */
export function blocksOf(reply: string, isCut: boolean, changes: Change[]): string[] {
  const answer = withoutReasoning(reply);
  if (answer.length < reply.replaceAll("\r", "").length) changes.push({ note: "Passed over the reasoning." });

  // Code can also stand before the first fence: a reply that continues the stub only closes one.
  const lead = answer.slice(0, OPENING.exec(answer)?.index).replace(/```\s*$/, "");
  const fenced = fencedBlocks(answer).filter(({ language }) => PYTHON.test(language));
  const start = fenced.some(({ code }) => /\bassert|\bdef /.test(code)) ? -1 : lead.search(STARTS_CODE);
  const blocks = start < 0 ? fenced : [{ code: lead.slice(start), isClosed: lead !== answer }];

  return blocks.map(({ code, isClosed }) => {
    // A line that was cut may still parse, and say something else: `== 12` for `== 125`.
    const end = isCut && !isClosed ? code.lastIndexOf("\n") + 1 : code.length;
    if (code.slice(end).trim())
      changes.push({ note: "Dropped the line at which the reply was cut.", code: code.slice(end) });
    return dedent(code.slice(0, end)).trimEnd();
  });
}
