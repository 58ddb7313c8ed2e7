import { isLine, storyOf } from "../../races/oracle/story";
import { gilNote, summaryOf } from "../../races/oracle/summary";
import type { Moment } from "../../races/oracle/timeline";
import { MAIN_TASK } from "../../races/scenarios/build";
import { type ApiModel, isOpenEnded } from "../../races/scenarios/model";
import type { Failure } from "../../races/search/types";

const WIDTH = 112;
const MIN_COLUMN = 24;
const MAX_ROWS = 80;

function cellsOf(moment: Moment): string[] {
  if (!isLine(moment)) return [moment.text];
  const { line, text, part, changes, waitsFor } = moment;
  const waiting = waitsFor === true ? "waits" : waitsFor && `waits for ${waitsFor}`;
  const remarks = [part, waiting, ...changes.map((change) => `-> ${change}`)].filter(Boolean);
  return [`${String(line).padStart(3)} ${text}`, ...remarks.map((each) => `      ${each}`)];
}

/** A column for each thread or task. The lines of calls that came one at a time are left out. */
export function storyAsText(model: ApiModel, failure: Failure): string[] {
  const story = storyOf(model, failure);
  const fault = story.moments.findIndex(({ isFault }) => isFault);
  const isAlone = failure.scenario.events.length === 1 || story.lanes.length === 1;
  const shown = story.moments.filter(
    (moment, at) =>
      moment.isFault ||
      (at < fault && moment.lane !== undefined && (isAlone || !isLine(moment) || moment.lane !== MAIN_TASK)),
  );
  const { lanes } = story;
  const column = Math.max(MIN_COLUMN, Math.floor(WIDTH / (lanes.length + 1)));
  const row = (lane: string, text: string, isFault = false) =>
    `  ${isFault ? ">" : " "} ${" ".repeat(lanes.indexOf(lane) * column)}${text}`;
  const rows = shown.flatMap((moment) =>
    cellsOf(moment).map((text) => row(moment.lane ?? MAIN_TASK, text, moment.isFault)),
  );
  const cut = rows.length - MAX_ROWS;
  return [
    isOpenEnded(model) ? summaryOf(model, failure, story) : failure.verdict.message,
    `    ${lanes
      .map((lane) => lane.padEnd(column))
      .join("")
      .trimEnd()}`,
    ...(cut > 1 ? rows.toSpliced(MAX_ROWS / 2, cut, `    (${cut} more rows)`) : rows),
    ...[gilNote(failure) ?? []].flat().map((note) => `  ${note}`),
  ];
}
