import { LoaderCircle, Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { counted } from "../../../base/text/plurals";
import { tryBuilding } from "../../../races/scenarios/build";
import { FAMILIES, type Family, type Scenario, type Script } from "../../../races/scenarios/scenario";
import type { ScenarioResult } from "../../../races/search/types";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { Empty } from "../../kit/controls/Empty";
import { Row } from "../../kit/controls/Row";
import { Select } from "../../kit/controls/Select";
import { useNetRules } from "../../nets/state/rules";
import { NoModel } from "../NoModel";
import { VerdictIcon } from "../results/VerdictIcon";
import { useRanking } from "../state/ranking";
import { searchAtom } from "../state/results";
import { apiAtom, backendAtom, racesAtom } from "../state/setup";
import { keyOf, removeScript, showScenario } from "../state/shown";
import { FAMILY_WORDS } from "../wording";

interface Item {
  script: Script;
  /** Absent if a kept script no longer fits the net. */
  scenario: Scenario | undefined;
  /** Only a derived scenario has one. */
  rank?: number;
}

function describeResult(
  { scenario, runs, conflictsCovered, isExhaustive }: ScenarioResult,
  usesThreads = false,
): string {
  const total = scenario.family === "partial-order" && !usesThreads ? scenario.conflicts.length : 0;
  const conflicts = total > 0 ? `, ${conflictsCovered} of ${counted(total, "conflict")} in both orders` : "";
  return `${counted(runs, "run")}${conflicts}, ${isExhaustive ? "exhaustive" : "not exhaustive"}`;
}

function ScenarioRow({ script, scenario, rank, result }: Item & { result?: ScenarioResult }): ReactNode {
  const { usesThreads } = useValue(backendAtom);
  const app = useApp();
  const shown = useValue(racesAtom, (races) => races.shown?.script);
  const isShown = shown !== undefined && keyOf(shown) === keyOf(scenario ?? script);
  return (
    <Row state={isShown ? "selected" : undefined}>
      <button
        type="button"
        className="row-pick number"
        aria-label={`Scenario ${rank ?? script.title}`}
        aria-pressed={isShown}
        disabled={!scenario}
        onClick={() => scenario && showScenario(app, scenario)}
      >
        {rank ?? "★"}
      </button>
      <div className="row-body">
        <span className="race-title">{scenario?.title ?? script.title}</span>
        <small>
          {FAMILY_WORDS[script.family].name}, {counted(script.steps.length, "event")}
          {!scenario && ". It no longer fits the net."}
        </small>
        {scenario?.broken && <small>Breaks: {scenario.broken.condition}</small>}
        {result && <small>{describeResult(result, usesThreads)}</small>}
      </div>
      {result && <VerdictIcon kind={result.verdict} />}
      {!rank && (
        <IconButton label="Remove this scenario" onClick={() => removeScript(app, script)}>
          <Trash2 />
        </IconButton>
      )}
    </Row>
  );
}

export function ScenarioList(): ReactNode {
  const { model } = useValue(apiAtom);
  const scripts = useValue(racesAtom, (races) => races.scripts);
  const ranking = useRanking();
  const { hidesSearch } = useNetRules();
  const results = useValue(searchAtom)?.report.scenarios;
  const [family, setFamily] = useState<Family | "">("");
  const items = useMemo((): Item[] => {
    const ranked = ranking?.scenarios ?? [];
    return [
      ...(scripts ?? []).map((script) => ({ script, scenario: model && tryBuilding(model, script) })),
      ...ranked.map((scenario, index) => ({ script: scenario, scenario, rank: index + 1 })),
    ];
  }, [model, scripts, ranking]);
  if (!model) return <NoModel />;
  if (hidesSearch && items.length === 0)
    return (
      <Empty title="You have no scenario yet">
        Fire transitions to play a run, then press Make a scenario in the Run tab.
      </Empty>
    );

  // The listed ones are run first, and a search may go on to thousands more.
  const byKey = new Map(results?.slice(0, items.length).map((each) => [keyOf(each.scenario), each]));
  const listed = items.filter(({ script }) => !family || script.family === family);
  return (
    <>
      <div className="net-subbar" hidden={hidesSearch}>
        <Select
          aria-label="Family"
          value={family}
          options={["", ...FAMILIES] as const}
          labelOf={(each) => (each ? FAMILY_WORDS[each].name : "All families")}
          onChange={setFamily}
        />
        <span className="progress">
          {!ranking && <LoaderCircle className="spin" />}
          <span className="clipped">
            {ranking ? `${listed.length}, the best first` : "Deriving scenarios"}
          </span>
        </span>
      </div>
      <div className="scroll">
        <ol className="race-rows" aria-label="Scenarios" aria-busy={!ranking && !hidesSearch}>
          {listed.map((item) => (
            <ScenarioRow
              key={item.rank ?? keyOf(item.script)}
              {...item}
              result={byKey.get(keyOf(item.scenario ?? item.script))}
            />
          ))}
        </ol>
        {ranking?.error && <Empty title="No scenarios could be derived">{ranking.error}</Empty>}
        {ranking && !ranking.error && listed.length === 0 && (
          <Empty title="The net gives none">
            Check that its calls can fire. A near-legal scenario needs a call that says how it is refused, as
            in <code>call release else raises RuntimeError</code>.
          </Empty>
        )}
      </div>
    </>
  );
}
