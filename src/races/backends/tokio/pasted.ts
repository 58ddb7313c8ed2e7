import { getOrInsert } from "../../../base/collections";
import { CannotRun } from "../../../base/errors";
import { orUndefined } from "../../../base/or-undefined";
import { counted } from "../../../base/text/plurals";
import { judgeLlmTest } from "../../llm/concretise/judge";
import { judgeRun } from "../../oracle/judge";
import type { Trace } from "../../oracle/trace";
import { tryBuilding } from "../../scenarios/build";
import type { ApiModel } from "../../scenarios/model";
import type { Scenario } from "../../scenarios/scenario";
import { scheduleOf } from "../../search/adapter-run";
import { Findings } from "../../search/findings";
import type { JudgedRun, RaceReport } from "../../search/types";
import { blocksOf, fingerprintOf, headerSchema } from "./printed";

const MAX_PASTED_CHARACTERS = 8 * 2 ** 20;
const MAX_RUNS = 3000;

export interface Pasted {
  report: RaceReport;
  /** The run to show: the shortest failure, or else an error, or else the first. */
  shown: JudgedRun;
  /** The revision of the adapter and the subject that gave it. */
  revision: string;
}

function whyNoRuns(text: string): string {
  if (!text.trim()) return "There is nothing to judge. Paste what cargo run printed.";
  const error = text.match(/^error(\[E\d+\])?: .{1,200}/m)?.[0];
  if (error) return `cargo ran no scenario. It said: ${error}`;
  return 'This holds no run. Paste what the project printed, with its lines that start "pathwise run" and "pathwise end".';
}

function judge(model: ApiModel, scenario: Scenario, trace: Trace): JudgedRun {
  if (trace.some(({ kind }) => kind === "expect")) return judgeLlmTest(model, scenario, trace);
  return judgeRun(model, { scenario, schedule: scheduleOf(scenario, trace) }, trace);
}

/** Judges the runs in a project's output that are whole, and of this net. It throws `CannotRun` if none is. */
export function judgePasted(model: ApiModel, text: string): Pasted {
  if (text.length > MAX_PASTED_CHARACTERS)
    throw new CannotRun("That is more than 8 MB, which no project prints.");
  const blocks = blocksOf(text);
  if (blocks.length === 0) throw new CannotRun(whyNoRuns(text));
  if (blocks.length > MAX_RUNS)
    throw new CannotRun(`That is more than ${counted(MAX_RUNS, "run")}. Paste fewer.`);
  const whole = blocks.flatMap(
    ({ header, trace }) =>
      orUndefined(() => trace && { ...headerSchema.parse(JSON.parse(header)), trace }) ?? [],
  );
  const fingerprint = fingerprintOf(model);
  const scenarios = new Map<string, Scenario | undefined>();
  const runs = whole.flatMap((printed) => {
    const build = () => tryBuilding(model, printed.script);
    const scenario =
      printed.net === fingerprint && getOrInsert(scenarios, JSON.stringify(printed.script), build);
    return scenario ? [{ printed, run: judge(model, scenario, printed.trace) }] : [];
  });
  const [first] = runs;
  if (!first)
    throw new CannotRun(
      whole.length > 0
        ? "This output is of another net, or of this one before it was changed. Download the project again."
        : "This output was cut short or changed on the way, so it cannot be judged. Save it with cargo run > runs.txt, and open that file.",
    );

  const findings = new Findings(model);
  for (const { run } of runs) findings.add(run);
  const left = (count: number, why: string) =>
    count > 0 && findings.note(`Left out: ${counted(count, "run")} ${why}.`);
  left(blocks.length - whole.length, "cut short or changed on the way");
  left(whole.length - runs.length, "of another net");
  const total = first.printed.run[1];
  if (blocks.length < total)
    findings.note(`The project has ${counted(total, "run")}, and this output only ${blocks.length}.`);
  const failures = findings.report.failures.toSorted((a, b) => a.schedule.length - b.schedule.length);
  const shown = failures[0] ?? findings.report.errors[0] ?? first.run;
  const { code } = (runs.find(({ run }) => run.trace === shown.trace) ?? first).printed;
  return { report: { ...findings.report, failures }, shown, revision: code };
}
