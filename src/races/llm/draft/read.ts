import { stretchesOf } from "../../../llm/code-blocks";
import type { ReplyChange } from "../../../llm/exchange";
import type { Reply } from "../../../llm/llm";

/** Either is empty if the reply lacks it. */
export interface DraftText {
  net: string;
  adapter: string;
}

const STARTS_NET = /^(net|const|type|enum|identity|place|transition) /m;
const STARTS_PYTHON = /^(import \w|from \S+ import |class Adapter\b)/m;

/** Both may share a block, or have none. Of several, the last counts, since a reply may first repeat the example. */
export function readDraft({ text, isCut }: Pick<Reply, "text" | "isCut">, changes: ReplyChange[]): DraftText {
  const pieces = stretchesOf(text, isCut, changes).flatMap((stretch) => {
    const starts = [STARTS_NET, STARTS_PYTHON].map((start) => stretch.search(start)).filter((at) => at >= 0);
    const [first, second] = starts.sort((a, b) => a - b);
    return second === undefined
      ? [stretch.slice(first)]
      : [stretch.slice(first, second), stretch.slice(second)];
  });
  const last = (sign: RegExp): string => {
    const piece = pieces.findLast((each) => sign.test(each));
    return piece ? `${piece.trimEnd()}\n` : "";
  };
  return { net: last(/^transition /m), adapter: last(/^class Adapter\b/m) };
}
