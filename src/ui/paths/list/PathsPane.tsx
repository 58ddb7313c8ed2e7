import "./paths.css";
import { lazy, type ReactNode, Suspense } from "react";
import { counted } from "../../../base/text/plurals";
import type { GraphAnalysis } from "../../../paths/analysis";
import {
  CRITERION_FAMILIES,
  CRITERION_WORDS,
  type Criterion,
  picksPaths,
} from "../../../paths/criteria/names";
import { withSubstitutesBeside } from "../../../paths/run/substitutes";
import { statusOf, type Verdicts } from "../../../paths/run/verdicts";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { Warning } from "../../kit/controls/Warning";
import { updateWorkspace } from "../../workspace/workspace";
import { criterionAtom, focusAtom, shownCountAtom } from "../state/focus";
import { PathList } from "./PathList";

const RequirementList = lazy(async () => ({ default: (await import("./RequirementList")).RequirementList }));

function formatCount(count: bigint): string {
  const digits = count.toString();
  return digits.length <= 15
    ? count.toLocaleString("en")
    : `about ${digits[0]}.${digits[1]} × 10^${digits.length - 1}`;
}

/** Substitutes join the list and its tally, so they are counted here too. */
function Summary({ analysis, substitutes }: { analysis: GraphAnalysis; substitutes: number }): ReactNode {
  const { criterion, requirements, pathCount, complexity, caveat } = analysis;
  const count = requirements.length.toLocaleString("en");
  const meaning =
    picksPaths(criterion) && pathCount === 1n
      ? "There is only one way through."
      : CRITERION_WORDS[criterion].meaning;
  return (
    <p className="paths-summary">
      {picksPaths(criterion) ? (
        <strong title={pathCount.toString()}>
          {caveat && "The first "}
          {count} of {formatCount(pathCount)} {pathCount === 1n ? "path" : "paths"}
          {substitutes > 0 && `, and ${counted(substitutes, "substitute")}`}
        </strong>
      ) : (
        <strong>{counted(requirements.length, "requirement")}</strong>
      )}
      , complexity {complexity}. <span className="paths-meaning">{meaning}</span>
    </p>
  );
}

/** No test can follow an infeasible path, so those are left out of the total. */
function Tally({ verdicts }: { verdicts: Verdicts }): ReactNode {
  const { paths, requirements } = verdicts;
  const statuses = requirements?.map(({ status }) => status) ?? paths.map((path) => statusOf(verdicts, path));
  const count = (wanted: string): number => statuses.filter((status) => status === wanted).length;
  const word = requirements ? "met" : "followed";
  const [infeasible, unknown] = [count("infeasible"), count("unknown")];
  return (
    <span className={`badge ${count("missed") + unknown === 0 ? "good" : "caution"}`}>
      {count(word)} / {statuses.length - infeasible} {word}
      {infeasible > 0 && `, ${infeasible} infeasible`}
      {unknown > 0 && `, ${unknown} unknown`}
    </span>
  );
}

function CriterionPicker(): ReactNode {
  const app = useApp();
  const criterion = useValue(criterionAtom);
  return (
    <select
      aria-label="Criterion"
      value={criterion}
      onChange={({ target }) =>
        updateWorkspace(app, { criterion: target.value as Criterion, selection: undefined })
      }
    >
      {Object.entries(CRITERION_FAMILIES).map(([family, members]) => (
        <optgroup key={family} label={family}>
          {members.map((each) => (
            <option key={each} value={each}>
              {CRITERION_WORDS[each].name}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

function Listing({ analysis, shown }: { analysis: GraphAnalysis; shown: number }): ReactNode {
  const verdicts = useValue(focusAtom, (focus) => focus.verdicts);
  const { criterion, graph, requirements, caveat, warnings = [] } = analysis;
  const left = requirements.length - shown;
  const all = withSubstitutesBeside(verdicts?.paths ?? analysis.paths);
  const paths = left > 0 ? all.filter(({ id }) => id <= shown) : all;
  return (
    <>
      <Summary analysis={analysis} substitutes={paths.filter(({ substituteFor }) => substituteFor).length} />
      {[...warnings, ...(caveat && !picksPaths(criterion) ? [caveat] : [])].map((text) => (
        <Warning key={text}>{text}</Warning>
      ))}
      {picksPaths(criterion) ? (
        <PathList graph={graph} paths={paths} verdicts={verdicts} />
      ) : (
        <Suspense>
          <RequirementList
            key={`${criterion} ${graph.names ? "bare" : "code"}`}
            analysis={analysis}
            requirements={requirements.slice(0, shown)}
          />
        </Suspense>
      )}
      {left > 0 && <p className="paths-summary">{left.toLocaleString("en")} more to come.</p>}
    </>
  );
}

/** They decide which paths can be followed, so they stand above the list. */
function Assumptions(): ReactNode {
  const assumed = useValue(focusAtom, ({ analysis }) =>
    analysis?.contract.assume.map(({ text }) => text).join(", "),
  );
  return (
    assumed && (
      <p className="paths-summary">
        Assuming <code>{assumed}</code>
      </p>
    )
  );
}

export function PathsPane(): ReactNode {
  const { shownAnalysis, verdicts, isBehind } = useValue(focusAtom);
  const shown = useValue(shownCountAtom);
  return (
    <section className="pane paths-pane" aria-labelledby="paths-heading">
      <div className="pane-bar">
        <h2 id="paths-heading">Paths</h2>
        <CriterionPicker />
        <span className="spacer" />
        {shownAnalysis && verdicts && shown >= shownAnalysis.requirements.length && (
          <Tally verdicts={verdicts} />
        )}
      </div>
      <div className="scroll" data-behind={isBehind}>
        <Assumptions />
        {shownAnalysis && <Listing analysis={shownAnalysis} shown={shown} />}
        {!shownAnalysis && <Empty title="No paths yet">They appear as soon as there is a graph.</Empty>}
        {!shownAnalysis && <ol aria-label="Paths" />}
      </div>
    </section>
  );
}
