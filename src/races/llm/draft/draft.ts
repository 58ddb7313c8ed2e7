import { CannotRun } from "../../../base/errors";
import { counted } from "../../../base/text/plurals";
import type { ReplyChange } from "../../../llm/exchange";
import { whyUseless } from "../../../llm/patience";
import { askUntilAdmitted, type RepairOptions } from "../../../llm/repair-loop";
import { readNetFile } from "../../../nets/file";
import { NetError } from "../../../nets/net";
import type { ParsePython } from "../../../paths/syntax/parser";
import { describeProject, type ProjectFile } from "../../../project/project";
import { RuntimeLost } from "../../../runtime/channel";
import type { Sandbox } from "../../../runtime/sandbox";
import { pythonExecutor, subjectModuleOf } from "../../backends/tasks/python";
import { classesIn } from "../../backends/tasks/starter";
import { readApiModel } from "../../scenarios/model";
import { nothingRan } from "../../search/findings";
import { searchRaces } from "../../search/search";
import { type DraftSubject, draftPrompt, repairPrompt } from "./prompt";
import { type DraftText, readDraft } from "./read";

const TRIAL = { maxRuns: 1000, seconds: 10, secondsAfterFailure: 0, skipsShrinking: true };

interface TryOut {
  /** Why the draft was refused, if it was. */
  problem?: string;
  /** What a short search with it showed. */
  trial?: string;
}

export type NetDraft = DraftText & TryOut;

/** The names of the classes that have a method, the one with the most first. */
export function classesOf(parse: ParsePython, text: string): string[] {
  return classesIn(parse(text)).flatMap(({ name, methods }) => (methods.size > 0 ? name : []));
}

export function draftSubject(files: ProjectFile[], file: ProjectFile, className: string): DraftSubject {
  return { module: describeProject(files, file.path).module, className, text: file.text, files };
}

/** A failure is not a reason to refuse: the LLM would then fit the net to the very fault that is sought. */
async function tryOut(
  sandbox: Sandbox,
  { module, className, files }: DraftSubject,
  { net, adapter }: DraftText,
  signal?: AbortSignal,
): Promise<TryOut> {
  if (!net) return { problem: "The reply holds no net, in lines that start with place and transition." };
  const model = readApiModel(readNetFile("draft.net", new TextEncoder().encode(net)).net);
  if (!adapter) return { problem: "The reply holds no class Adapter." };
  if (subjectModuleOf(adapter) !== module || !adapter.includes(`subject.${className}`))
    return { problem: `The adapter must import ${module} as subject, and make a subject.${className}.` };
  const executor = pythonExecutor(sandbox, model, { adapter, files });
  await executor([], signal);
  const report = await searchRaces(model, executor, { ...TRIAL, signal });
  const { runs, errors, failures } = report;
  if (runs === 0) throw nothingRan(report);
  if (errors[0]) return { problem: `The adapter went wrong: ${errors[0].verdict.message}` };
  const trial = failures[0]
    ? `A short search fails, so the class has a fault or the net is wrong. ${failures[0].verdict.message}`
    : `A short search of ${counted(runs, "run")} found no failure.`;
  return { trial };
}

function problemOf(error: unknown): TryOut {
  if (error instanceof NetError) return { problem: `The net has a mistake. ${error.message}` };
  if (error instanceof CannotRun || error instanceof RuntimeLost) return { problem: error.message };
  throw error;
}

/** Asks for a net and an adapter until they run against the class. Whether the net is right, only its reader can say. */
export function draftNet(
  sandbox: Sandbox,
  subject: DraftSubject,
  asking: RepairOptions<NetDraft>,
): Promise<NetDraft | undefined> {
  let text: DraftText = { net: "", adapter: "" };
  return askUntilAdmitted(asking, draftPrompt(subject), async (reply) => {
    const changes: ReplyChange[] = [];
    const read = readDraft(reply, changes);
    for (const part of ["net", "adapter"] as const)
      if (text[part] && !read[part]) changes.push({ note: `Kept the ${part} of the attempt before.` });
    text = { net: read.net || text.net, adapter: read.adapter || text.adapter };
    const { problem, trial }: TryOut =
      text.net || text.adapter || !reply.isCut
        ? await tryOut(sandbox, subject, text, asking.signal).catch(problemOf)
        : { problem: whyUseless(reply, "net") };
    asking.llm.patience?.note(reply, Boolean(read.net || read.adapter), "net");
    return {
      attempt: { ...text, problem, trial },
      changes,
      code: "",
      verdict: problem ? `Refused. ${problem}` : `Admitted. ${trial}`,
      repair: problem && repairPrompt(subject, text, problem),
    };
  });
}
