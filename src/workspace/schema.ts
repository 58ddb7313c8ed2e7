import { z } from "zod/mini";
import { cachedPerObject } from "../base/collections";
import { digest } from "../base/digest";
import { Unreadable } from "../base/errors";
import { exerciseSchema } from "../classroom/schema";
import { exchangeSchema } from "../llm/exchange";
import { experimentSchema } from "../llm/records";
import { pinSchema } from "../packages/schema";
import { CRITERIA } from "../paths/criteria/names";
import { proofSchema } from "../paths/proof/proofs";
import { runSchema } from "../paths/run/run";
import { fileSchema } from "../project/file-schema";
import type { ProjectFile } from "../project/project";
import { netsSchema } from "../races/net-document";
import { fieldsLost, parseJson } from "./json";

const FORMAT_VERSION = 1;
export const MAX_WORKSPACE_BYTES = 32 * 2 ** 20;

const selectionSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("path"), id: z.int() }),
  z.object({ kind: z.literal("requirement"), id: z.int() }),
  z.object({ kind: z.literal("test"), name: z.string() }),
  z.object({ kind: z.literal("line"), line: z.int() }),
]);

const resultsSchema = z.object({
  source: z.string(),
  /** `filesDigest` of the files that were run. */
  revision: z.string(),
  /** The same without other sources' tests. It is there only if no file imports a test file. */
  inputs: z.optional(z.string()),
  run: runSchema,
  /** Of infeasible paths, in any function of the source. */
  proofs: z.optional(z.array(proofSchema)),
  /** They came in a link or a file, and have not been run here. */
  fromSender: z.optional(z.boolean()),
});

/** A `Result`: an LLM's exchanges about one path of a function in `source`, or about the whole function. */
const transcriptSchema = z.object({
  source: z.string(),
  /** The strategy, the function's name and the path's number if there is one, with a space between them. */
  subject: z.string(),
  /** The function's index among those of its file, by which it is found once it has been renamed. */
  functionIndex: z.int(),
  inputs: z.string(),
  value: z.array(exchangeSchema),
});

/** What the user has said of one function, as Python expressions. An empty one says nothing. */
const termsSchema = z.object({
  source: z.string(),
  function: z.string(),
  assume: z.string(),
  ensure: z.string(),
});

export const workspaceSchema = z
  .object({
    version: z.literal(FORMAT_VERSION),
    files: z.array(fileSchema).check(z.minLength(1)),
    /** The file in the source editor. Its tests are the file that `testsPathFor` names. */
    source: z.string(),
    /** The focal function's qualified name. */
    function: z.optional(z.string()),
    criterion: z.enum(CRITERIA),
    split: z.boolean(),
    selection: z.optional(selectionSchema),
    /** Without it, `paths`. */
    view: z.optional(z.enum(["paths", "nets", "experiment"])),
    nets: z.optional(netsSchema),
    experiment: z.optional(experimentSchema),
    exercise: z.optional(exerciseSchema),
    /** Of the latest run, whichever source file it was of. */
    results: z.optional(resultsSchema),
    /** The latest of each other source file, the oldest first. */
    otherResults: z.optional(z.array(resultsSchema)),
    /** The oldest first. */
    transcripts: z.optional(z.array(transcriptSchema)),
    terms: z.optional(z.array(termsSchema)),
    /** With all that they need. */
    packages: z.optional(z.array(pinSchema)),
    /** Each source file as it was when its tests were last generated, for Compare. */
    baselines: z.optional(z.array(z.object({ source: z.string(), text: z.string() }))),
  })
  .check(
    z.refine(
      ({ files, source }) => files.some(({ path }) => path === source),
      "its open file is not among its files",
    ),
    z.refine(({ files }) => findClash(files) === undefined, "two of its files have the same path"),
  );

/** All that a user has made. It has no place for a key or an endpoint. */
export type Workspace = z.infer<typeof workspaceSchema>;
export type Selection = NonNullable<Workspace["selection"]>;
export type Results = z.infer<typeof resultsSchema>;
export type Terms = z.infer<typeof termsSchema>;
export type Transcript = z.infer<typeof transcriptSchema>;

/** A path that two files share, or that is both a file and a folder. */
export function findClash(files: ProjectFile[]): string | undefined {
  const seen = new Set<string>();
  const folders = new Set(
    files.flatMap(({ path }) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))),
  );
  return files.find(({ path }) => folders.has(path) || seen.size === seen.add(path).size)?.path;
}

/** A file is never changed in place, so a keystroke digests only the one that it replaced. */
const fileDigest = cachedPerObject(({ path, base64, text }: ProjectFile) =>
  digest(`${path}\n${base64 ?? text}`),
);

export function filesDigest(files: ProjectFile[]): string {
  const nonEmpty = files.filter(({ text, base64 }) => text !== "" || base64);
  return digest(nonEmpty.map(fileDigest).sort().join(""));
}

export function newWorkspace(files: ProjectFile[], source: string, focal?: string): Workspace {
  return { version: FORMAT_VERSION, files, source, function: focal, criterion: "minimal", split: false };
}

/** Called with the fields that this release does not know, and so leaves out. */
export type OnUnknown = (fields: string[]) => void;

/** Without this, a million wrong items would make a million issues, and overflow the stack. */
const FIRST_ISSUE_ONLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

const RELOAD = "Reload the page, or open it on the site that made it.";

export function madeByNewer(what: string): Unreadable {
  return new Unreadable(`This ${what} was made by a newer Pathwise. ${RELOAD}`);
}

function describeIssue({ code, message, path }: z.core.$ZodIssue): string {
  if (code === "custom") return `${message}.`;
  const cause = `${path.join(".") || "its content"} is missing or wrong.`;
  const isChoice = (code === "invalid_value" || code === "invalid_union") && path[0] !== "version";
  return isChoice ? `${cause} A newer Pathwise may have made it. ${RELOAD}` : cause;
}

export function readWorkspace(
  json: string,
  what: "link" | "file" | "draft" | "example" | "folder",
  onUnknown?: OnUnknown,
): Workspace {
  if (what === "file" && json.length > MAX_WORKSPACE_BYTES)
    throw new Unreadable("This file is larger than 32 MB, the most for a workspace.");
  const read = parseJson(json);
  if ("fault" in read)
    throw new Unreadable(`This ${what} is damaged or cut short: it is not valid JSON${read.fault}.`);
  const { version } = Object(read.value);
  if (typeof version === "number" && version > FORMAT_VERSION) throw madeByNewer(what);
  const parsed = workspaceSchema.safeParse(read.value, FIRST_ISSUE_ONLY);
  if (!parsed.success) {
    const [cause] = parsed.error.issues.map(describeIssue);
    throw new Unreadable(`This ${what} is not a Pathwise workspace: ${cause}`);
  }
  const unknown = onUnknown ? fieldsLost(read.value, parsed.data) : [];
  if (unknown.length > 0) onUnknown?.([...new Set(unknown)]);
  return parsed.data;
}

/** Anyone can write results into a link or a file, so they count as the sender's until run again. */
export function asReceived(workspace: Workspace): Workspace {
  const { results, otherResults } = workspace;
  return {
    ...workspace,
    ...(results && { results: { ...results, fromSender: true } }),
    ...(otherResults && { otherResults: otherResults.map((each) => ({ ...each, fromSender: true })) }),
  };
}

/** What is kept about a removed file, in case the removal is undone, quotes that file and so stays behind. */
export function writeWorkspaceFile(workspace: Workspace): string {
  const { files, results, otherResults, transcripts, terms, baselines } = workspace;
  const isOfFile = ({ source }: { source: string }): boolean => files.some(({ path }) => path === source);
  const kept = {
    results: results && isOfFile(results) ? results : undefined,
    otherResults: otherResults?.filter(isOfFile),
    transcripts: transcripts?.filter(isOfFile),
    terms: terms?.filter(isOfFile),
    baselines: baselines?.filter(isOfFile),
  };
  return `${JSON.stringify({ ...workspace, ...kept }, null, 1)}\n`;
}
