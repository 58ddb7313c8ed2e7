import { type ReactNode, useEffect, useMemo } from "react";
import { EXAMPLES } from "../../../examples/examples";
import { isEdgesFile } from "../../../paths/bare/read";
import { functionAt } from "../../../paths/syntax/functions";
import { Empty } from "../../kit/controls/Empty";
import { CodeEditor } from "../../kit/editor/CodeEditor";
import { notify } from "../../kit/messages";
import { useRestrictions } from "../../workspace/restrictions";
import { chooseFunction, currentWorkspace, select, useWorkspace } from "../../workspace/workspace";
import { useShownMutants } from "../mutants/store";
import { useContextDecorations } from "../prompts/lighting";
import { useFocus } from "../state/focus";
import { reveal, usePanes } from "../state/panes";
import { useSpotlight } from "../state/spotlight";
import { useSyntax } from "../state/syntax-check";
import {
  coverageDecorations,
  highlightDecorations,
  problemDecoration,
  spotlightDecorations,
  unreachableDecorations,
} from "./decorations";
import { FileTabs, WHY_LOCKED } from "./FileTabs";
import { mutantDiffs } from "./mutant-diffs";

function followCursor(line: number, isPointing: boolean): void {
  const { module } = useFocus.getState();
  const under = module && functionAt(module.functions, line);
  if (under && (isPointing || !module.problem)) chooseFunction(under.name);
  if (isPointing) select({ kind: "line", line });
  else if (currentWorkspace().selection?.kind === "line") select(undefined);
}

/** Code pasted over an example keeps the example's file name, which its downloaded tests would import. */
function welcomePasted(): void {
  select(undefined);
  const { source } = currentWorkspace();
  const example = EXAMPLES.find(({ file }) => file === source);
  const functions = useFocus.getState().module?.functions ?? [];
  if (!example || functions.length === 0 || functions.some(({ name }) => name === example.focal)) return;
  notify(`Your code is in ${source}, and its tests will import it by that name.`, {
    label: "Rename the file",
    run: () => usePanes.setState({ renameOpen: true }),
  });
}

function FunctionPicker(): ReactNode {
  const functions = useFocus(({ module }) => module?.functions) ?? [];
  const focal = useFocus(({ analysis }) => analysis?.focal.name);
  const chosen = useWorkspace(({ workspace }) => workspace.function);
  const pick = (name: string): void => {
    chooseFunction(name);
    reveal(currentWorkspace().source, functions.find((each) => each.name === name)?.firstLine ?? 1);
  };
  return (
    <select
      className="function-picker"
      aria-label="Function"
      value={focal ?? chosen ?? ""}
      disabled={functions.length === 0}
      onChange={({ target }) => pick(target.value)}
    >
      {functions.length === 0 && <option value="">no function</option>}
      {functions.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

export function SourcePane(): ReactNode {
  const source = useWorkspace(({ workspace }) => workspace.source);
  const isBinary = useWorkspace(({ workspace }) =>
    workspace.files.some(({ path, base64 }) => path === source && base64),
  );
  const opening = useWorkspace((state) => state.opening);
  const { analysis, isBehind, highlight, run, results } = useFocus();
  const problem = useSyntax((syntax) => syntax.problem);
  const isLocked = useRestrictions(({ lockedSource }) => lockedSource);
  const spotlight = useSpotlight((state) => state.spotlight);
  const mutants = useShownMutants();
  const context = useContextDecorations();
  const diffs = useMemo(() => mutantDiffs(spotlight ? [] : mutants), [spotlight, mutants]);
  const coverage = useMemo(
    () => (run && results === "fresh" ? coverageDecorations(run) : []),
    [run, results],
  );
  const decorations = useMemo(
    () => [
      ...(spotlight && analysis
        ? spotlightDecorations(analysis.graph, spotlight)
        : [...coverage, ...highlightDecorations(highlight), ...diffs.decorations]),
      ...(analysis && !isBehind ? unreachableDecorations(analysis.graph) : []),
      ...context,
      ...(problem ? [problemDecoration(problem)] : []),
    ],
    [coverage, highlight, spotlight, diffs, context, analysis, isBehind, problem],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: each newly opened workspace starts at its function
  useEffect(() => reveal(source, useFocus.getState().analysis?.focal.firstLine ?? 1), [source, opening]);

  return (
    <section className="pane source-pane" aria-label="Source code">
      <div className="pane-bar">
        <FileTabs />
        <span className="spacer" />
        {!isEdgesFile(source) && <FunctionPicker />}
      </div>
      {isBinary ? (
        <Empty title="This file is not UTF-8 text">
          It cannot be shown or edited here. Python gets it byte for byte.
        </Empty>
      ) : (
        <CodeEditor
          label="Source"
          path={source}
          placeholder={
            isEdgesFile(source)
              ? "Type an edge on each line, as two node names."
              : "Paste a Python function here, or drop a file on the page."
          }
          decorations={decorations}
          insets={diffs.insets}
          lock={isLocked ? WHY_LOCKED : undefined}
          hasGutter
          onCursor={followCursor}
          onReplace={welcomePasted}
        />
      )}
    </section>
  );
}
