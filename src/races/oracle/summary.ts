import { listed } from "../../base/text/plurals";
import { MAIN_TASK } from "../scenarios/build";
import type { ApiModel } from "../scenarios/model";
import { eventOf, isSequential } from "../scenarios/scenario";
import { needsFreeThreading } from "../scenarios/switches";
import type { JudgedRun } from "../search/types";
import { isLine, type Story, type StoryLine, storyOf } from "./story";
import { BLOCKED, CANCELLED, isException, OK } from "./trace";
import type { SemanticFailure } from "./verdict";

const MAX_LISTED = 4;

function either(words: string[]): string {
  const shown = words.slice(0, MAX_LISTED);
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} or ${shown.at(-1)}` : `${shown[0]}`;
}

/** As it follows "it". */
function ending(outcome: string, tense: "past" | "present"): string {
  const [returns, raises] = tense === "past" ? ["returned", "raised"] : ["returns", "raises"];
  if (outcome === BLOCKED) return "waits";
  if (outcome === CANCELLED) return "is cancelled";
  if (outcome === OK) return `${returns} nothing`;
  return `${isException(outcome) ? raises : returns} ${outcome}`;
}

function lastLines({ moments }: Story, upTo: number): Map<string | undefined, StoryLine> {
  const lines = moments.filter(isLine).filter(({ entryIndex }) => entryIndex < upTo);
  return new Map(lines.map((line) => [line.lane, line]));
}

/** The lanes that each wait for a lock which the next one holds. */
function lockCycle(story: Story, upTo: number): StoryLine[] {
  const last = lastLines(story, upTo);
  for (const first of last.values()) {
    const chain = [first];
    for (const { waitsFor } of chain) {
      const next = typeof waitsFor === "string" ? last.get(waitsFor) : undefined;
      if (next === first) return chain;
      if (next && !chain.includes(next)) chain.push(next);
    }
  }
  return [];
}

/** A shared value that one lane changed after another had used it, and before that one's call was over. */
function interference({ moments }: Story, upTo: number, suspect?: string): string | undefined {
  const lines = moments.filter(isLine).filter(({ entryIndex }) => entryIndex < upTo);
  const boundaries = moments.filter(({ kind }) => kind === "start" || kind === "end");
  const isSameCall = (a: StoryLine, b: StoryLine) =>
    a.lane === b.lane &&
    !boundaries.some(
      ({ lane, entryIndex }) => lane === a.lane && a.entryIndex < entryIndex && entryIndex < b.entryIndex,
    );
  const found = lines.flatMap((writer, at) =>
    writer.changes.flatMap((change) => {
      const name = change.match(/(\p{IDC}+)(?:#\d+)? = /u)?.[1] ?? "";
      const uses = ({ text }: StoryLine) =>
        text
          .replace(/#.*/, "")
          .match(/\p{IDC}+/gu)
          ?.includes(name) === true;
      const earlier = lines.slice(0, at).findLast((each) => each.lane !== writer.lane && uses(each));
      const later = lines.slice(at + 1).filter((each) => earlier && isSameCall(earlier, each));
      if (!earlier || later.length === 0) return [];
      const text = `${earlier.lane} used ${name} on line ${earlier.line}, and ${writer.lane} set ${change} before ${earlier.lane} went on`;
      const hasChanged = earlier.changes.some((each) => each.includes(`${name} = `));
      return {
        text,
        worth: 4 * Number(later.some(uses)) + 2 * Number(!hasChanged) + Number(earlier.lane === suspect),
      };
    }),
  );
  return found.toSorted((a, b) => b.worth - a.worth)[0]?.text;
}

function symptom(
  { scenario, schedule }: JudgedRun,
  verdict: SemanticFailure,
  lane: string | undefined,
): string {
  const { layer, call, operation, seen = "", allowed, message } = verdict;
  const isAlone = scenario.events.length === 1;
  const label =
    call && `${lane === MAIN_TASK || isAlone ? "" : `${lane}'s `}${eventOf(scenario, call).label}`;
  const usual = either(allowed.map((each) => ending(each, "present")));
  if (label && layer === "liveness") {
    if (isAlone) return `${label} never returns, since all its threads or tasks wait`;
    if (isSequential(schedule)) return `${label} is never woken, though what it waits for has come`;
    return `${label} waits for ever, but if the calls come one at a time it ${usual}`;
  }
  if (label && isAlone)
    return isException(seen)
      ? `${label} ${ending(seen, "past")}`
      : `${label} ${ending(seen, "past")}, but under another schedule it ${usual}`;
  if (label) return `${label} ${ending(seen, "past")}, but if the calls come one at a time it ${usual}`;
  if (operation)
    return `${operation} ends up as ${seen}, but if the calls come one at a time it is ${either(allowed)}`;
  return message
    .replace(/^An invariant of the adapter is broken: (?=A (thread|task) ended)/, "")
    .replace(/^An invariant of the adapter/, "An invariant")
    .replace(/\.$/, "");
}

/** What went wrong, in one sentence that names calls and lanes. It names the cause too, if the run was watched. */
export function summaryOf(model: ApiModel, run: JudgedRun, story = storyOf(model, run)): string {
  const { verdict } = run;
  if (verdict.kind !== "semanticFailure") return "";
  const cycle = verdict.layer === "liveness" ? lockCycle(story, verdict.entryIndex) : [];
  if (cycle.length > 0)
    return `Deadlock: ${listed(cycle.map(({ lane, line, waitsFor }) => `${lane} waits on line ${line} for a lock that ${waitsFor} holds`))}.`;
  const lane = verdict.call === undefined ? undefined : story.laneOf(String(verdict.call));
  const cause = verdict.layer === "liveness" ? undefined : interference(story, verdict.entryIndex, lane);
  return `${symptom(run, verdict, lane)}${cause ? `: ${cause}` : ""}.`;
}

export function gilNote({ trace }: JudgedRun): string | undefined {
  return needsFreeThreading(trace)
    ? "This schedule needs free-threaded Python, or one before 3.10: with the GIL, threads do not switch at that step."
    : undefined;
}
