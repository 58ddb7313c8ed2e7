import { withoutReasoning } from "./code-blocks";
import { LlmError, type Patience, type Reply } from "./llm";

const MOST_USELESS = 4;
const LONGEST_QUOTE = 120;

/** Whether thinking took up the reply's tokens. OpenAI does not send the thoughts, so there the reply is just empty. */
export function ranOutThinking({ isCut, stoppedBy, text, reasoning }: Reply): boolean {
  const answer = withoutReasoning(text).trim();
  return isCut && !stoppedBy && answer.length * 2 <= text.length + reasoning.length;
}

/** Why a reply does not hold what was `wanted`, such as a test. */
export function whyUseless(reply: Reply, wanted: string): string {
  if (reply.stoppedBy) return `The reply was stopped by the provider: ${reply.stoppedBy.replace(/\.$/, "")}.`;
  if (ranOutThinking(reply))
    return "The reply reached its limit of tokens while the model was still thinking.";
  if (reply.isCut) return `The reply reached its limit of tokens before it held a ${wanted}.`;
  return `The reply held no ${wanted}.`;
}

function remedyFor({ stoppedBy, isCut, text }: Reply): string {
  const said = withoutReasoning(text).replace(/\s+/g, " ").trim();
  if (stoppedBy) return "Choose another model, or use the built-in solver.";
  if (isCut)
    return "Raise the limit on a reply, give the model a longer context, or choose one that thinks less.";
  const quote = said.length > LONGEST_QUOTE ? `${said.slice(0, LONGEST_QUOTE)}...` : said;
  return `${said ? `It said: "${quote}"` : "It was empty."} Choose another model.`;
}

export function newPatience(): Patience {
  let [count, cause, hasHelped] = [0, "", false];
  const check = (): void => {
    if (count >= MOST_USELESS)
      throw new LlmError(`Stopped after ${count} useless replies in a row. ${cause}`, "useless");
  };
  return {
    note(reply, isUseful, wanted) {
      hasHelped ||= isUseful;
      count = isUseful ? 0 : count + 1;
      if (!isUseful) cause = `${whyUseless(reply, wanted)} ${remedyFor(reply)}`;
    },
    check,
    checkAtEnd() {
      check();
      if (count > 0 && !hasHelped) throw new LlmError(`The LLM gave nothing of use. ${cause}`, "useless");
    },
  };
}
