import "./paths.css";
import { lazy, type ReactNode, Suspense } from "react";
import type { GraphAnalysis } from "../../../paths/analysis";
import {
  CRITERION_FAMILIES,
  CRITERION_WORDS,
  type Criterion,
  picksPaths,
} from "../../../paths/criteria/names";
import { withSubstitutesBeside } from "../../../paths/run/substitutes";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { Explained } from "../../kit/controls/Explained";
import { Warning } from "../../kit/controls/Warning";
import { FillButton } from "../../kit/panes/FillButton";
import { updateWorkspace } from "../../workspace/workspace";
import { criterionAtom, focusAtom, shownCountAtom } from "../state/focus";
import { PathList } from "./PathList";
import { Summary, Tally } from "./Summary";

const RequirementList = lazy(async () => ({ default: (await import("./RequirementList")).RequirementList }));

function CriterionPicker(): ReactNode {
  const app = useApp();
  const criterion = useValue(criterionAtom);
  const { name, meaning } = CRITERION_WORDS[criterion];
  return (
    <Explained meaning={`A criterion decides what the tests must cover. ${name}: ${meaning}`}>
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
    </Explained>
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
      <Summary
        analysis={analysis}
        verdicts={left > 0 ? undefined : verdicts}
        substitutes={paths.filter(({ substituteFor }) => substituteFor).length}
      />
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
        <FillButton />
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
