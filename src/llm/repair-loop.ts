import { answered, type Exchange, type ReplyChange, unsent } from "./exchange";
import type { Llm, Reply } from "./llm";

export const DEFAULT_REPAIRS = 2;

export interface RepairOptions<Answer> {
  llm: Llm;
  /** How many times a refusal may go back. */
  repairs: number;
  signal?: AbortSignal;
  /** Called again under the same title as the reply streams in, and with the attempt once it is judged. */
  onExchange: (exchange: Exchange, attempt?: Answer) => void;
  onWait?: (status: string) => void;
}

interface Judgement<Answer> {
  attempt: Answer;
  changes: ReplyChange[];
  /** As it was checked. */
  code: string;
  verdict: string;
  /** The next prompt, if the attempt is refused. */
  repair: string | undefined;
}

export function fenced(language: string, code: string): string {
  return `\`\`\`${language}\n${code.trimEnd()}\n\`\`\``;
}

export function unanswered(prompt: string, repair = 0): Exchange {
  return unsent({ title: repair === 0 ? "First attempt" : `Repair ${repair}`, prompt, marks: [] });
}

/** Asks, and sends each refused answer back for repair. It gives the attempt that was admitted, if one was. */
export async function askUntilAdmitted<Answer>(
  { llm, repairs, signal, onExchange, onWait }: RepairOptions<Answer>,
  first: string,
  judge: (reply: Reply) => Promise<Judgement<Answer>>,
): Promise<Answer | undefined> {
  for (let [prompt, count] = [first, 0]; count <= repairs; count++) {
    const asked = unanswered(prompt, count);
    onExchange(asked);
    const reply = await llm.complete(prompt, {
      signal,
      onWait,
      onProgress: (soFar) => onExchange(answered(asked, soFar)),
    });
    const { attempt, changes, code, verdict, repair } = await judge(reply);
    const tests = [{ code, verdict, isGood: repair === undefined }];
    onExchange({ ...answered(asked, reply), tokens: reply.tokens, changes, tests }, attempt);
    if (repair === undefined) return attempt;
    prompt = repair;
  }
  return undefined;
}
