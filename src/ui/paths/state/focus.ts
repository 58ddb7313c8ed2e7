import { type Atom, atom, type Getter } from "jotai/vanilla";
import { CannotRun } from "../../../base/errors";
import { freshResult, type Result } from "../../../base/results";
import type { Analysis, GraphAnalysis } from "../../../paths/analysis";
import { tryAnalysis, tryBareAnalysis } from "../../../paths/analysis";
import type { GivenTerms } from "../../../paths/contract";
import { judge, type Verdicts } from "../../../paths/run/verdicts";
import { findFunction, type PythonFunction } from "../../../paths/syntax/functions";
import type { PythonModule } from "../../../paths/syntax/parser";
import type { SyntaxProblem } from "../../../paths/syntax/problems";
import { isScript, unitsOf } from "../../../paths/syntax/script";
import { isEdgesFile } from "../../../project/project";
import { isFresh, resultsOf } from "../../../workspace/results";
import type { Terms } from "../../../workspace/schema";
import { filesDigest, type Selection, type Workspace } from "../../../workspace/schema";
import { appAtom } from "../../kit/app";
import { atomWithLast, shallowAtom } from "../../kit/atoms";
import { restrictionsAtom } from "../../workspace/restrictions";
import { openCountAtom, testsPathOf, textOf, workspaceAtom } from "../../workspace/workspace";
import { highlightOf, NOTHING } from "./highlight";

// From the open file to its graph, its verdicts and what is lit. Each step runs again only when what it reads changes.

/** What the panes show of the open file. */
export interface Focus {
  module?: PythonModule;
  analysis?: Analysis;
  /** The function's analysis, or else that of a bare graph. */
  shownAnalysis?: GraphAnalysis;
  /** Why there is no analysis of a function or an edge list that is there. */
  refusal?: string;
  /** The analysis is of the last text that could be read, and not of the present one. */
  isBehind: boolean;
  /** Only for fresh results. */
  verdicts?: Verdicts;
}

function fieldAtom<Key extends keyof Workspace>(key: Key): Atom<Workspace[Key]> {
  return atom((get) => get(workspaceAtom)[key]);
}

export const sourcePathAtom = fieldAtom("source");
export const filesAtom = fieldAtom("files");
const functionNameAtom = fieldAtom("function");
export const criterionAtom = fieldAtom("criterion");
export const splitAtom = fieldAtom("split");
export const selectionAtom = fieldAtom("selection");

/** The owner of state that belongs to the open file. */
export const openFileAtom = atom((get) => `${get(openCountAtom)} ${get(sourcePathAtom)}`);

/** The owner of state that gives way when the user selects something. Clearing the selection does not change it. */
export const lastSelectionAtom = atomWithLast<Selection | undefined>(
  (get, last) => get(selectionAtom) ?? last,
);

export const testsPathAtom = atom((get) => testsPathOf(get(workspaceAtom)));
export const testsTextAtom = atom((get) => textOf(get(workspaceAtom), get(testsPathAtom)));
const sourceTextAtom = atom((get) => textOf(get(workspaceAtom), get(sourcePathAtom)));

/** The `inputs` of a result that rests on the open file alone. */
export function sourceDigest({ files, source }: Workspace): string {
  return filesDigest(files.filter(({ path }) => path === source));
}

/** Each text is parsed from the one before it. */
function parsedAtom(textIn: (get: Getter) => string): Atom<PythonModule> {
  return atomWithLast((get, last) => {
    const text = textIn(get);
    return last?.text === text ? last : get(appAtom).parse(text, last);
  });
}

const moduleAtom = parsedAtom((get) => (get(sourcePathAtom).endsWith(".py") ? get(sourceTextAtom) : ""));
export const testsModuleAtom = parsedAtom((get) => get(testsTextAtom));

/**
 * The last check of the source's syntax, which syntax-check.ts writes. Its inputs are the text itself, which is
 * quicker to compare on each keystroke than to digest.
 */
export const lastCheckAtom = atom<Result<{ problem?: SyntaxProblem }>[]>([]);

/** Nothing until the present text has been checked. */
export const freshCheckAtom = atom((get) =>
  freshResult(get(lastCheckAtom), get(sourcePathAtom), get(sourceTextAtom)),
);

const isBrokenAtom = atom((get) => (get(freshCheckAtom) ?? get(moduleAtom)).problem !== undefined);

const focalAtom = atom((get) => {
  const functions = unitsOf(get(moduleAtom));
  const isOrdinary = (each: PythonFunction): boolean =>
    !each.nested && !each.shortName.startsWith("_") && !isScript(each);
  const implementations = functions.filter((each) => each.name !== each.numberedName);
  return (
    findFunction(functions, get(functionNameAtom)) ?? implementations.find(isOrdinary) ?? implementations[0]
  );
});

const allTermsAtom = fieldAtom("terms");

/** What the user has said of the focal function. */
export const termsAtom = shallowAtom((get) => {
  const [source, name] = [get(sourcePathAtom), get(focalAtom)?.name];
  const { assume = "", ensure = "" } =
    get(allTermsAtom)?.find((each) => each.source === source && each.function === name) ?? {};
  return { assume, ensure };
});

export function givenTerms({ assume, ensure }: Pick<Terms, "assume" | "ensure">): GivenTerms {
  return { assume: [assume.trim()].filter(Boolean), ensure: [ensure.trim()].filter(Boolean) };
}

/** The analysis of the present text, or why there can be none. */
const functionAnalysisAtom = atom((get) => {
  const focal = get(focalAtom);
  return (
    focal &&
    tryAnalysis(get(moduleAtom), focal, {
      criterion: get(criterionAtom),
      split: get(splitAtom),
      ...givenTerms(get(termsAtom)),
    })
  );
});

const bareAnalysisAtom = atom((get) => tryBareAnalysis(get(sourceTextAtom), get(criterionAtom)));

/** Whether a syntax error, if there is one, spares the focal function. With no earlier graph to show, it need only be whole. */
function isReadable(get: Getter, hasFallback: boolean): boolean {
  const [module, focal] = [get(moduleAtom), get(focalAtom)];
  if (!get(isBrokenAtom)) return true;
  if (!focal || focal.node.hasError) return false;
  const line = module.problem?.line ?? focal.line;
  const isErrorElsewhere = line < focal.firstLine || line > focal.endLine + 1;
  return (
    !hasFallback || (isErrorElsewhere && focal === findFunction(module.functions, get(functionNameAtom)))
  );
}

function readFunction(get: Getter, lastGood: Analysis | undefined): Focus {
  const module = get(moduleAtom);
  if (!isReadable(get, lastGood !== undefined))
    return { module, analysis: lastGood, shownAnalysis: lastGood, isBehind: true };
  const analysis = get(functionAnalysisAtom);
  return typeof analysis === "string"
    ? { module, refusal: analysis, isBehind: false }
    : { module, analysis, shownAnalysis: analysis, isBehind: false };
}

function readBareGraph(get: Getter, lastGood: GraphAnalysis | undefined): Focus {
  const analysis = get(bareAnalysisAtom);
  return typeof analysis === "string"
    ? { shownAnalysis: lastGood, refusal: analysis, isBehind: lastGood !== undefined }
    : { shownAnalysis: analysis, isBehind: false };
}

/** While the text cannot be read, the last analysis of the same file stays on show. */
const readingAtom = atomWithLast<{ file: string; focus: Focus }>((get, last) => {
  const file = get(openFileAtom);
  const before = last?.file === file ? last.focus : undefined;
  const focus = isEdgesFile(file)
    ? readBareGraph(get, before?.shownAnalysis)
    : readFunction(get, before?.analysis);
  return { file, focus };
});

/** The open file's results, stale or not. */
export const resultsAtom = atom((get) => resultsOf(get(workspaceAtom)));

export const freshResultsAtom = atom((get) => {
  const results = get(resultsAtom);
  return results && isFresh(results, get(filesAtom)) ? results : undefined;
});

export const areResultsStaleAtom = atom((get) => get(resultsAtom) !== get(freshResultsAtom));

const verdictsAtom = atom((get) => {
  const results = get(freshResultsAtom);
  if (!results) return undefined;
  const { analysis, isBehind } = get(readingAtom).focus;
  return analysis && !isBehind
    ? judge(analysis, results.run, get(testsModuleAtom), results.proofs)
    : undefined;
});

export const focusAtom = shallowAtom((get): Focus => {
  try {
    return { ...get(readingAtom).focus, verdicts: get(verdictsAtom) };
  } catch (error) {
    // Thrown from here, it would keep the page from starting with this draft, and so from ever mending it.
    return { refusal: `Pathwise failed on this file, which is kept as it is. ${error}`, isBehind: false };
  }
});

export function requireAnalysis({ analysis, refusal, isBehind }: Focus): Analysis {
  if (analysis && !isBehind) return analysis;
  throw new CannotRun(refusal ?? "There is no function to test. Paste or type a def into the source.");
}

/** How many of the paths or requirements may be seen. */
export const shownCountAtom = atom((get) => {
  const { hideAnswers, revealed } = get(restrictionsAtom);
  return hideAnswers ? 0 : (revealed ?? Infinity);
});

export const highlightAtom = atom((get) => {
  const { shownAnalysis, verdicts, isBehind } = get(focusAtom);
  if (!shownAnalysis || isBehind) return NOTHING;
  const run = get(freshResultsAtom)?.run;
  return highlightOf(shownAnalysis, verdicts, run, get(selectionAtom), get(shownCountAtom));
});
