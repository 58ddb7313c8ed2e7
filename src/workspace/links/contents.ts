import { counted, listed } from "../../base/text/plurals";
import { kindOf } from "../../classroom/goals/kinds";
import type { Exercise, Task } from "../../classroom/schema";
import type { ProjectFile } from "../../project/project";
import { type NetDocument, netTitle } from "../../races/net-document";
import type { Workspace } from "../schema";

/** Something that a link either holds or does not. */
export interface LinkPart {
  id: string;
  /** A file's path, or a few words. */
  name: string;
  /** What comes with it. */
  details?: string[];
  /** The id of the part that it goes with. */
  within?: string;
}

export const partIds = {
  file: (path: string) => `file ${path}`,
  net: (index: number) => `net ${index}`,
  module: (index: number, path: string) => `module ${index} ${path}`,
  packages: "packages",
  results: "results",
  otherResults: "other results",
  transcripts: "transcripts",
  experiment: "experiment",
  exercise: "exercise",
  student: "student",
};

function listPresent(items: (string | false | undefined)[]): string {
  return listed(items.flatMap((item) => item || []));
}

function countIfAny(items: unknown[] | undefined, noun: string): string | undefined {
  return items?.length ? counted(items.length, noun) : undefined;
}

function netParts(document: NetDocument, index: number): LinkPart[] {
  const { runs, races: { adapter, scripts, shown, files = [] } = {} } = document;
  const id = partIds.net(index);
  const extras = listPresent([
    countIfAny(runs, "run"),
    adapter && "its adapter",
    countIfAny(scripts, "scenario"),
    shown && (shown.recording ? "the recorded run on show" : "the scenario on show"),
  ]);
  return [
    { id, name: `The net "${netTitle(document)}"`, details: extras ? [`With ${extras}`] : [] },
    ...files.map(({ path }) => ({ id: partIds.module(index, path), name: path, within: id })),
  ];
}

function describeTask(task: Task, index: number): string {
  const { net, goals } = task;
  const subject = net
    ? `the net "${netTitle(net)}"`
    : [task.function, task.source].filter(Boolean).join(" in ");
  const versions = [
    ...(task.faults ?? []),
    ...goals.flatMap((goal) => (goal.kind === "expose" && goal.text !== undefined ? goal : [])),
  ];
  const contents = listPresent([
    ...(net ? (net.races?.files ?? []) : task.files).map(({ path }) => path),
    net?.races?.adapter && "the adapter",
    task.starter.trim() && "the test file that students start with",
    ...versions.map(({ name }) => `the faulty version "${name}"`),
    task.text.trim() && "its text",
    countIfAny(task.hints, "hint"),
    countIfAny(goals, "goal"),
    task.hiddenSource !== undefined && "the right code, out of sight",
    ...new Set(goals.map((goal) => !goal.isWithheld && kindOf(goal).inLink)),
  ]);
  return `${task.title.trim() || `Task ${index + 1}`}, on ${subject}: ${contents}`;
}

function exerciseParts({ title, tasks, work, student, isAuthor }: Exercise): LinkPart[] {
  const begun = tasks.filter(({ id }) => Object.hasOwn(work, id));
  const own = new Set(
    Object.values(work).flatMap(({ files = [], net }) =>
      [...files, ...(net?.races?.files ?? [])].map(({ path }) => path),
    ),
  );
  for (const { path } of tasks.flatMap(({ files, net }) => net?.races?.files ?? files)) own.delete(path);
  const whose = isAuthor ? "The solution to" : "Your tests and answers for";
  const details = [
    ...tasks.map(describeTask),
    ...(begun.length > 0 ? [`${whose} ${counted(begun.length, "task")}`] : []),
    ...(own.size > 0 ? [`Also ${listed([...own])}`] : []),
  ];
  return [
    { id: partIds.exercise, name: title.trim() ? `The exercise "${title.trim()}"` : "The exercise", details },
    ...(student ? [{ id: partIds.student, name: "Your name and student id", within: partIds.exercise }] : []),
  ];
}

/** All that a workspace holds, but for what is selected and how it is shown. */
export function linkPartsOf(workspace: Workspace): LinkPart[] {
  const {
    files,
    results,
    otherResults = [],
    transcripts = [],
    terms = [],
    packages = [],
    nets,
    experiment,
    exercise,
  } = workspace;
  const isBlank = files.length === 1 && !files[0]?.text && !files[0]?.base64;
  // What the open task gives has been named with that task.
  const task = exercise?.tasks[exercise.current];
  const isGiven = ({ path, text }: ProjectFile): boolean =>
    task !== undefined &&
    (task.files.some((file) => file.path === path) || (text !== "" && text === task.starter));
  const paths = isBlank ? [] : files.filter((file) => !isGiven(file)).map(({ path }) => path);
  const sourcesOf = (all: { source: string }[]): string =>
    listed([...new Set(all.map(({ source }) => source))]);
  const printed = "With what the tests printed, and the values that they met";
  const quoted = listed([...new Set(experiment?.subjects.map(({ file }) => file))]);
  return [
    exercise && exerciseParts(exercise),
    nets?.documents.flatMap(netParts),
    experiment && {
      id: partIds.experiment,
      name: "The experiment",
      details: [`Its prompts, which quote ${quoted}, and its replies, tests and scores`],
    },
    paths.map((path) => ({
      id: partIds.file(path),
      name: path,
      ...(terms.some(({ source }) => source === path) && {
        details: ["With what you said to assume and ensure"],
      }),
    })),
    packages[0] && {
      id: partIds.packages,
      name: "The names of its packages",
      details: [listed(packages.map(({ name, version }) => `${name} ${version}`))],
    },
    results && { id: partIds.results, name: "The test results", details: [printed] },
    otherResults[0] && {
      id: partIds.otherResults,
      name: `The test results of ${sourcesOf(otherResults)}`,
      details: [printed],
    },
    transcripts[0] && {
      id: partIds.transcripts,
      name: "The LLM's prompts and replies",
      details: [`They quote ${sourcesOf(transcripts)} and the tests, as those were when it was asked`],
    },
  ].flatMap((part) => part ?? []);
}
