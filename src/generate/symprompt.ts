import type { Llm } from "../llm/llm";
import type { Path } from "../paths/path";
import type { ParsePython } from "../paths/syntax/parser";
import type { Sandbox } from "../sandbox/sandbox";
import { pathPrompt, type Subject, stubName } from "./prompt";
import { codeOf, readReply } from "./reply";
import type { Generated } from "./test-file";

/** One prompt and its reply, for the user to read. */
export interface Exchange {
  path: number;
  prompt: string;
  reply: string;
}

export interface SymPromptOptions {
  llm: Llm;
  signal?: AbortSignal;
  onTests: (tests: Generated[]) => void;
  /** Called again as the reply streams in. */
  onExchange: (exchange: Exchange) => void;
}

/** Prompts once for each path, with the tests so far in each later prompt. Nothing is executed. */
export async function symPrompt(
  sandbox: Sandbox,
  parse: ParsePython,
  subject: Subject,
  paths: Path[],
  options: SymPromptOptions,
): Promise<string[]> {
  const { llm, signal, onExchange } = options;
  const tests: Generated[] = [];
  const notes: string[] = [];
  const sourceOf = ({ names, write }: Generated): string => write(names[0] ?? "");
  for (const path of paths) {
    const prompt = pathPrompt(subject, path, tests.map(sourceOf));
    const report = (reply: string): void => onExchange({ path: path.id, prompt, reply });
    report("");
    const reply = await llm.complete(prompt, { signal, onText: report });
    const { text } = await sandbox.request(
      "trim",
      { text: codeOf(reply, stubName(subject, path)) },
      { signal },
    );
    const read = readReply(parse, text, subject, path);
    if (read.length === 0) notes.push(`The reply for path ${path.id} held no test.`);
    const known = new Set(tests.map(sourceOf));
    tests.push(...read.filter((each) => !known.has(sourceOf(each))));
    options.onTests([...tests]);
  }
  return notes;
}
