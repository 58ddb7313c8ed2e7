import { folderOf } from "../../base/file-paths";
import { conftestsFor } from "../../paths/syntax/imported-files";
import type { ParsePython } from "../../paths/syntax/parser";
import { type Start, type UsedFiles, usedFiles } from "../../paths/syntax/used-files";
import { ASKS_FOR_METADATA, isConfigFile } from "../../project/layout";
import { describeProject, type ProjectFile, testsPathFor, withFile } from "../../project/project";
import { backendOf } from "../../races/backends/backends";
import { subjectModuleOf } from "../../races/backends/tasks/python";
import type { NetDocument } from "../../races/net-document";
import type { Races } from "../../races/schema";
import { bindingDigest } from "../../races/search/revision";
import { filesDigest, newWorkspace, type Workspace } from "../schema";
import { partIds } from "./contents";

// A link starts empty and takes the parts that are chosen, so a new field of a workspace is private until it is added here.

const ADAPTER_PATH = "pathwise_adapter.py";
/** A workspace must have a file. */
const BLANK_FILE: ProjectFile = { path: "untitled.py", text: "" };

/** The ids of parts. */
export interface DefaultParts {
  /** What the view on show needs. */
  needed: Set<string>;
  /** Those of them without which the link would show nothing. */
  required: Set<string>;
  /** Files that the code names, but that look private. */
  withheld: Set<string>;
}

function filesForPaths(parse: ParsePython, { files, source, function: focal }: Workspace): UsedFiles {
  const project = describeProject(files, source);
  const testsPath = testsPathFor(project);
  const hasTests = files.some(({ path, text }) => path === testsPath && text);
  const tests = hasTests ? [testsPath, ...conftestsFor(testsPath)].map((path) => ({ path })) : [];
  const starts: Start[] = [{ path: source, name: focal?.split(/[.#]/)[0] }, ...tests];
  const found = usedFiles(parse, files, starts, [...project.importRoots, folderOf(testsPath)]);
  const asksForMetadata = files.some(
    ({ path, text }) => found.used.has(path) && ASKS_FOR_METADATA.test(text),
  );
  const isNeeded = ({ path, text }: ProjectFile): boolean =>
    (hasTests && isConfigFile(path) && /^\[(tool[.:])?pytest/m.test(text)) ||
    (asksForMetadata && /(^|\/)(pyproject\.toml|METADATA|PKG-INFO)$/.test(path));
  return { ...found, used: new Set([...found.used, ...files.filter(isNeeded).map(({ path }) => path)]) };
}

function filesForExperiment(parse: ParsePython, { files, source, experiment }: Workspace): UsedFiles {
  const starts = experiment?.subjects.map(({ file, function: name }) => ({
    path: file,
    name: name.split(/[.#]/)[0],
  })) ?? [{ path: source }];
  const roots = [...new Set(starts.map(({ path }) => path))].flatMap(
    (path) => describeProject(files, path).importRoots,
  );
  return usedFiles(parse, files, starts, [...new Set(roots)]);
}

function modulesFor(parse: ParsePython, races: Races = {}): UsedFiles {
  const { adapter = "", files = [], subject } = races;
  const named = backendOf(races).usedFiles?.({ adapter, files, subject });
  if (named) return { used: new Set(named.map(({ path }) => path)), withheld: new Set() };
  const imported = files.find(({ path }) => describeProject(files, path).module === subjectModuleOf(adapter));
  const main = subject ?? (subjectModuleOf(adapter) ? imported?.path : files[0]?.path) ?? ADAPTER_PATH;
  // Where another file stands in for the subject, the adapter's own import of it is never made.
  const bound = subject ? adapter.replace(/^import[ \t]+[\w.]+[ \t]+as[ \t]+subject\b/m, "") : adapter;
  const starts = [{ path: ADAPTER_PATH }, { path: main }];
  return usedFiles(
    parse,
    withFile(files, ADAPTER_PATH, bound),
    starts,
    describeProject(files, main).importRoots,
  );
}

/** An exercise is on show in its open task's view. */
function showsExercise({ exercise, view = "paths" }: Workspace): boolean {
  return exercise !== undefined && view === (exercise.tasks[exercise.current]?.net ? "nets" : "paths");
}

/** What a link holds until its sender chooses otherwise. */
export function defaultParts(parse: ParsePython, workspace: Workspace): DefaultParts {
  const { view = "paths", source, files, nets, results } = workspace;
  const [needed, required, withheld] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const take = (found: UsedFiles, idOf: (path: string) => string): void => {
    for (const path of found.used) needed.add(idOf(path));
    for (const path of found.withheld) withheld.add(idOf(path));
  };
  // A module goes only with its net, so those of every net can be ready.
  for (const [index, { races }] of nets?.documents.entries() ?? []) {
    take(modulesFor(parse, races), (path) => partIds.module(index, path));
    if (races?.subject) required.add(partIds.module(index, races.subject));
  }
  if (view === "nets") required.add(partIds.net(nets?.open ?? 0));
  if (view === "paths" && results?.source === source) needed.add(partIds.results);

  if (workspace.packages?.length) needed.add(partIds.packages);

  if (showsExercise(workspace)) {
    required.add(partIds.exercise);
    for (const { path } of (view === "nets" && nets?.documents[nets.open]?.races?.files) || [])
      required.add(partIds.module(nets?.open ?? 0, path));
    for (const { path } of files) required.add(partIds.file(path));
  } else if (view === "experiment") {
    required.add(partIds.experiment);
    take(filesForExperiment(parse, workspace), partIds.file);
  } else if (view === "paths") {
    required.add(partIds.file(source));
    take(filesForPaths(parse, workspace), partIds.file);
  }
  return { needed: new Set([...needed, ...required]), required, withheld };
}

/** A recorded run stays only if no file that could have shaped it has gone. */
function withModules(parse: ParsePython, document: NetDocument, has: (path: string) => boolean): NetDocument {
  const { races } = document;
  if (!races?.files || races.files.every(({ path }) => has(path))) return document;
  const { adapter = "", subject, tokio, shown } = races;
  const files = races.files.filter(({ path }) => has(path));
  const gone = races.files.filter(({ path }) => !has(path));
  const revisionWith = (files: ProjectFile[]): string => bindingDigest({ adapter, subject, tokio, files });
  const { used, withheld } = modulesFor(parse, races);
  const wereUnused = gone.every(
    ({ path }) => /\.(py|rs)$/.test(path) && !used.has(path) && !withheld.has(path),
  );
  const old = shown?.recording;
  const recording =
    wereUnused && old?.revision === revisionWith(races.files)
      ? { ...old, revision: revisionWith(files) }
      : undefined;
  return { ...document, races: { ...races, files, shown: shown && { script: shown.script, recording } } };
}

function chosenNets(
  parse: ParsePython,
  { nets, exercise }: Workspace,
  chosen: Set<string>,
): Workspace["nets"] {
  if (!nets) return undefined;
  // An exercise's open task lives in the open net, which therefore goes whole.
  const isOfTask = (index: number): boolean =>
    index === nets.open &&
    chosen.has(partIds.exercise) &&
    exercise?.tasks[exercise.current]?.net !== undefined;
  const kept = [...nets.documents.entries()].filter(
    ([index]) => isOfTask(index) || chosen.has(partIds.net(index)),
  );
  const documents = kept.map(([index, { id, ...document }]) =>
    withModules(parse, document, (path) => isOfTask(index) || chosen.has(partIds.module(index, path))),
  );
  const open = kept.findIndex(([index]) => index === nets.open);
  return documents.length > 0 ? { documents, open: Math.max(0, open) } : undefined;
}

/** The workspace for a link. Results may quote any file, so they stay only if every file does. */
export function withParts(parse: ParsePython, whole: Workspace, chosen: Set<string>): Workspace {
  const { criterion, split, view, experiment, results, transcripts } = whole;
  const exercise = chosen.has(partIds.exercise) ? whole.exercise : undefined;
  // An exercise's open task lives in the workspace's files.
  const files = whole.files.filter(({ path }) => exercise || chosen.has(partIds.file(path)));
  const hasSource = files.some(({ path }) => path === whole.source);
  const first = files[0] ?? BLANK_FILE;
  const hasResults = chosen.has(partIds.results) && results?.revision === filesDigest(files);
  return {
    ...(hasSource
      ? newWorkspace(files, whole.source, whole.function)
      : newWorkspace([first, ...files.slice(1)], first.path)),
    criterion,
    split,
    view,
    selection: hasSource ? whole.selection : undefined,
    results: hasResults ? { ...results, inputs: undefined } : undefined,
    // Prompts quote their source, so they go only where it does.
    transcripts: chosen.has(partIds.transcripts)
      ? transcripts?.filter(({ source }) => files.some(({ path }) => path === source))
      : undefined,
    // They say what the function's paths and proofs are about, so they go with its file.
    terms: whole.terms?.filter(({ source }) => files.some(({ path }) => path === source)),
    packages: chosen.has(partIds.packages) ? whole.packages : undefined,
    experiment: chosen.has(partIds.experiment) ? experiment : undefined,
    exercise: exercise && {
      ...exercise,
      student: chosen.has(partIds.student) ? exercise.student : undefined,
      variedFor: chosen.has(partIds.student) ? exercise.variedFor : undefined,
    },
    nets: chosenNets(parse, whole, chosen),
  };
}
