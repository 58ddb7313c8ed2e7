import type { Atom } from "jotai/vanilla";
import { atom } from "jotai/vanilla";
import { CannotRun } from "../../../base/errors";
import type { Analysis, GraphAnalysis } from "../../../paths/analysis";
import { isEdgesFile } from "../../../paths/bare/read";
import type { Run } from "../../../paths/run/run";
import { tryAnalysis, tryBareAnalysis } from "../../../paths/run/source";
import { judge, type Verdicts } from "../../../paths/run/verdicts";
import { findFunction, type PythonFunction } from "../../../paths/syntax/functions";
import type { PythonModule } from "../../../paths/syntax/parser";
import { filesDigest, type Workspace } from "../../../workspace/schema";
import type { App } from "../../kit/app";
import { appAtom } from "../../kit/app";
import { atomWithLast } from "../../kit/atoms";
import { type Restrictions, restrictionsAtom } from "../../workspace/restrictions";
import { openAtom, testsPathOf, textOf, workspaceAtom } from "../../workspace/workspace";
import { type Highlight, highlightOf, NOTHING } from "./highlight";

/** All that is derived from the workspace. Nothing else writes to it. */
export interface Focus {
  module: PythonModule | undefined;
  analysis: Analysis | undefined;
  /** The function's analysis, or else that of a bare graph. */
  shownAnalysis: GraphAnalysis | undefined;
  /** Why there is no analysis of a function or an edge list that is there. */
  refusal: string | undefined;
  /** The analysis is of the last text that could be read, and not of the present one. */
  isBehind: boolean;
  results: "none" | "fresh" | "stale";
  run: Run | undefined;
  /** Only for fresh results. */
  verdicts: Verdicts | undefined;
  highlight: Highlight;
}

const EMPTY: Focus = {
  module: undefined,
  analysis: undefined,
  shownAnalysis: undefined,
  refusal: undefined,
  isBehind: false,
  results: "none",
  run: undefined,
  verdicts: undefined,
  highlight: NOTHING,
};

export const focusAtom = atom<Focus>(EMPTY);

export function requireAnalysis({ analysis, refusal, isBehind }: Focus): Analysis {
  if (analysis && !isBehind) return analysis;
  throw new CannotRun(refusal ?? "There is no function to test. Paste or type a def into the source.");
}

/** How many of the paths or requirements may be seen. */
export function shownCount({ hideAnswers, revealed }: Restrictions): number {
  return hideAnswers ? 0 : (revealed ?? Infinity);
}

/** The last source on which CPython and tree-sitter disagreed, and whether CPython took it. */
export const compiledAtom = atom<{ text?: string; isValid?: boolean }>({});

function memoize<Args extends unknown[], T>(compute: (...args: Args) => T): (...args: Args) => T {
  let last: { args: Args; value: T } | undefined;
  return (...args) => {
    if (!last?.args.every((each, index) => each === args[index])) last = { args, value: compute(...args) };
    return (last as { value: T }).value;
  };
}

/** Each text is parsed from the one before it. */
function parsedAtom(textIn: (workspace: Workspace) => string): Atom<PythonModule> {
  return atomWithLast((get, last) => {
    const text = textIn(get(workspaceAtom));
    return last?.text === text ? last : get(appAtom).parse(text, last);
  });
}

const sourceModuleAtom = parsedAtom((workspace) =>
  workspace.source.endsWith(".py") ? textOf(workspace, workspace.source) : "",
);
const testsModuleAtom = parsedAtom((workspace) => textOf(workspace, testsPathOf(workspace)));
const analyseFocal = memoize(
  (module: PythonModule, focal: PythonFunction, criterion: Workspace["criterion"], split: boolean) =>
    tryAnalysis(module, focal, { criterion, split }),
);
const analyseBare = memoize(tryBareAnalysis);
const judgeRun = memoize(judge);
const highlightFor = memoize(highlightOf);

function chooseFocal({ functions }: PythonModule, name: string | undefined): PythonFunction | undefined {
  const isOrdinary = ({ nested, shortName }: PythonFunction): boolean =>
    !nested && !shortName.startsWith("_");
  const implementations = functions.filter((each) => each.name !== each.numberedName);
  return findFunction(functions, name) ?? implementations.find(isOrdinary) ?? implementations[0];
}

function deriveBare(workspace: Workspace, lastGood: GraphAnalysis | undefined, shown: number): Focus {
  const attempt = analyseBare(textOf(workspace, workspace.source), workspace.criterion);
  if (typeof attempt === "string")
    return { ...EMPTY, shownAnalysis: lastGood, refusal: attempt, isBehind: !!lastGood };
  const highlight = highlightFor(attempt, undefined, undefined, workspace.selection, shown);
  return { ...EMPTY, shownAnalysis: attempt, highlight };
}

function derive(app: App, workspace: Workspace, lastGood: Analysis | undefined, shown: number): Focus {
  const module = app.get(sourceModuleAtom);
  const { text } = module;
  const focal = chooseFocal(module, workspace.function);
  const compiled = app.get(compiledAtom);
  const isBroken = compiled.text === text ? !compiled.isValid : module.problem !== undefined;
  const isFocalWhole =
    focal !== undefined &&
    !focal.node.hasError &&
    (focal === findFunction(module.functions, workspace.function) || !lastGood);
  const problemLine = module.problem?.line ?? focal?.line ?? 0;
  const isReadable =
    !isBroken ||
    (isFocalWhole && (!lastGood || problemLine < focal.firstLine || problemLine > focal.endLine + 1));

  const attempt =
    focal && isReadable ? analyseFocal(module, focal, workspace.criterion, workspace.split) : undefined;
  const analysis = isReadable ? (typeof attempt === "string" ? undefined : attempt) : lastGood;
  const stored = workspace.results?.source === workspace.source ? workspace.results : undefined;
  const results = !stored ? "none" : stored.revision === filesDigest(workspace.files) ? "fresh" : "stale";
  const fresh = results === "fresh" && isReadable ? stored?.run : undefined;
  const verdicts = analysis && fresh && judgeRun(analysis, fresh, app.get(testsModuleAtom), stored?.proofs);
  return {
    module,
    analysis,
    shownAnalysis: analysis,
    results,
    verdicts,
    refusal: typeof attempt === "string" ? attempt : undefined,
    isBehind: !isReadable,
    run: stored?.run,
    highlight:
      analysis && isReadable ? highlightFor(analysis, verdicts, fresh, workspace.selection, shown) : NOTHING,
  };
}

export function startFocus(app: App): void {
  let lastFile = "";
  const refresh = (): void => {
    const { workspace, openCount } = app.get(openAtom);
    const file = `${openCount} ${workspace.source}`;
    const { analysis, shownAnalysis } = file === lastFile ? app.get(focusAtom) : EMPTY;
    const shown = shownCount(app.get(restrictionsAtom));
    lastFile = file;
    let focus: Focus;
    try {
      focus = isEdgesFile(workspace.source)
        ? deriveBare(workspace, shownAnalysis, shown)
        : derive(app, workspace, analysis, shown);
    } catch (error) {
      // Thrown from here, it would keep the page from starting with this draft, and so from ever mending it.
      focus = { ...EMPTY, refusal: `Pathwise failed on this file, which is kept as it is. ${error}` };
    }
    app.update(focusAtom, focus);
  };
  refresh();
  app.watch(openAtom, refresh);
  app.watch(compiledAtom, refresh);
  app.watch(restrictionsAtom, refresh);
}
