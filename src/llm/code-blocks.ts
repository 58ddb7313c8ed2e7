import { dedent } from "../project/tidy/margin";
import type { ReplyChange } from "./exchange";

const FENCE = /(?:^[ \t]*|[:.!] ?)(`{3,}|~{3,})/g;
const PYTHON = /^(py(thon)?3?|pytest|)$|^py(thon)?\W/i;
const STARTS_CODE =
  /^((async )?def |class \w+[(:]|import \w|from \S+ import |@\w|assert |with .*:$|\w+ = |[ \t]+(?![-*\d])\S)/m;

/** Some chat templates write the opening `<think>` themselves, so a reply may have only the closing tag. */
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

/** The line without the fence that ends it, if one does. */
function beforeFence(line: string, fence: string): string | undefined {
  let end = line.trimEnd().length;
  if (!line.endsWith(fence, end)) return undefined;
  while (line[end - 1] === fence[0]) end--;
  return line.slice(0, end);
}

/** A fence may open after a sentence, and close after code. `lead` is what stands before the first. */
function splitAtFences(text: string): { lead: string; blocks: Block[] } {
  const blocks: Block[] = [];
  let [lead, fence] = ["", ""];
  for (const line of text.split(/(?<=\n)/)) {
    const open = fence ? blocks.at(-1) : undefined;
    if (open) {
      const last = beforeFence(line, fence);
      open.code += last ?? line;
      open.isClosed = last !== undefined;
      if (open.isClosed) fence = "";
      continue;
    }
    const found = [...line.matchAll(FENCE)].at(-1);
    const rest = found ? line.slice(found.index + found[0].length) : "";
    fence = found?.[1] && rest.endsWith("\n") && !rest.includes("`") ? found[1] : "";
    if (blocks.length === 0) lead += fence ? line.slice(0, found?.index) : line;
    if (fence) blocks.push({ language: rest.trim().split(/\s/, 1)[0] ?? "", code: "", isClosed: false });
  }
  return { lead, blocks };
}

function answerOf(reply: string, changes: ReplyChange[]): string {
  const answer = withoutReasoning(reply);
  if (answer.length < reply.replaceAll("\r", "").length) changes.push({ note: "Passed over the reasoning." });
  return answer;
}

function codeOf({ code, isClosed }: Omit<Block, "language">, isCut: boolean, changes: ReplyChange[]): string {
  // A line that was cut may still parse, and say something else: `== 12` for `== 125`.
  const end = isCut && !isClosed ? code.lastIndexOf("\n") + 1 : code.length;
  if (code.slice(end).trim())
    changes.push({ note: "Dropped the line at which the reply was cut.", code: code.slice(end) });
  return dedent(code.slice(0, end)).trimEnd();
}

/** The stretches of a reply that may be Python. `isCut` says that it ended at the limit on tokens. */
export function blocksOf(reply: string, isCut: boolean, changes: ReplyChange[]): string[] {
  const answer = answerOf(reply, changes);
  const split = splitAtFences(answer);
  // Code can also stand before the first fence: a reply that continues the stub only closes one.
  const lead = beforeFence(split.lead, "```") ?? split.lead;
  const fenced = split.blocks.filter(({ language }) => PYTHON.test(language));
  const start = fenced.some(({ code }) => /\bassert|\bdef /.test(code)) ? -1 : lead.search(STARTS_CODE);
  const blocks = start < 0 ? fenced : [{ code: lead.slice(start), isClosed: lead !== answer }];
  return blocks.map((block) => codeOf(block, isCut, changes));
}

/** What stands before the first fence, and then each block, whatever language it claims. */
export function stretchesOf(reply: string, isCut: boolean, changes: ReplyChange[]): string[] {
  const { lead, blocks } = splitAtFences(answerOf(reply, changes));
  return [{ code: lead, isClosed: blocks.length > 0 }, ...blocks].map((each) => codeOf(each, isCut, changes));
}
