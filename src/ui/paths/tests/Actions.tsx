import {
  Bug,
  Check,
  ChevronDown,
  Download,
  Filter,
  FlaskConical,
  Play,
  RefreshCw,
  WandSparkles,
} from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "../../../base/file-paths";
import { GENERATORS } from "../../../paths/generate/job";
import { percentOf } from "../../../paths/run/verdicts";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Explained } from "../../kit/controls/Explained";
import { Menu, MenuHeading, MenuItem } from "../../kit/controls/Menu";
import { showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { ButtonOrStop, JobStatus } from "../../workspace/job-controls";
import { isBusyAtom } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { type Settings, settingsAtom } from "../../workspace/settings";
import { updateWorkspace } from "../../workspace/workspace";
import { areResultsStaleAtom, focusAtom, testsPathAtom, testsTextAtom } from "../state/focus";
import { generate } from "../state/generating";
import { tabAtom } from "../state/panes";
import { run } from "../state/running";

const GENERATOR_WORDS: Record<Settings["generator"], { name: string; hint: string }> = {
  solver: { name: "Built-in solver", hint: "Searches for inputs here; needs no key" },
  llm: { name: "LLM", hint: "Sends the function to the provider in Settings" },
  both: { name: "Solver, then LLM", hint: "The LLM gets only the paths that are missed" },
};

function GenerateButton({ isBusy }: { isBusy: boolean }): ReactNode {
  const app = useApp();
  const generator = useValue(settingsAtom, (settings) => settings.generator);
  const pathsOnly = useValue(settingsAtom, (settings) => settings.pathsOnly);
  return (
    <div className="split-button">
      <Button look="primary" disabled={isBusy} title="Ctrl+Shift+Enter" onClick={() => generate(app)}>
        <WandSparkles /> Generate tests
      </Button>
      <Menu
        trigger={
          <Button
            look="primary"
            aria-label={`Generator: ${GENERATOR_WORDS[generator].name}`}
            disabled={isBusy}
          >
            {generator !== "solver" && "LLM"}
            <ChevronDown />
          </Button>
        }
      >
        {GENERATORS.map((each) => (
          <MenuItem
            key={each}
            icon={<Check style={{ visibility: each === generator ? "visible" : "hidden" }} />}
            label={GENERATOR_WORDS[each].name}
            hint={GENERATOR_WORDS[each].hint}
            onSelect={() => app.update(settingsAtom, { generator: each })}
          />
        ))}
        <MenuHeading>Which tests</MenuHeading>
        <MenuItem
          icon={<Check style={{ visibility: pathsOnly ? "visible" : "hidden" }} />}
          label="One test for each path"
          hint="Adds no cases for boundaries or mutants"
          isOn={pathsOnly}
          onSelect={() => app.update(settingsAtom, { pathsOnly: !pathsOnly })}
        />
        <MenuItem
          icon={<Filter />}
          label="Assumptions"
          hint="Say which inputs are valid"
          onSelect={() => app.set(tabAtom, "bugs")}
        />
        <MenuHeading>Start again</MenuHeading>
        <MenuItem
          icon={<RefreshCw />}
          label="Write the tests anew"
          hint="Replaces generated tests that still pass, and none of yours"
          onSelect={() => generate(app, { rewrite: true })}
        />
        <MenuHeading>Compare them</MenuHeading>
        <MenuItem
          icon={<FlaskConical />}
          label="Experiment"
          hint="Every strategy on your functions, as in the paper"
          onSelect={() => updateWorkspace(app, { view: "experiment" })}
        />
      </Menu>
    </div>
  );
}

function findBugs(app: App): void {
  import("../bugs/searching")
    .then(({ searchForBugs }) => searchForBugs(app))
    .catch((error) => showError(app, error));
}

const COVERAGE =
  "How much of this function the tests ran, as coverage.py counts it. A branch is one way out of an if or a loop.";

function CoverageStatus(): ReactNode {
  const { verdicts } = useValue(focusAtom);
  const isStale = useValue(areResultsStaleAtom);
  const branches = verdicts && percentOf(verdicts.figures.branches);
  const counts =
    verdicts &&
    Object.entries(verdicts.figures)
      .map(([name, { covered, total }]) => `${covered} of ${total} ${name}`)
      .join(", ");
  return (
    <Explained meaning={`${COVERAGE}${counts ? ` Here: ${counts}.` : ""}`} isTerm>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: its meaning must reach the keyboard */}
      <div className="coverage" tabIndex={0}>
        {verdicts && <meter value={branches} max={100} low={60} high={99.5} optimum={100} aria-hidden />}
        <output aria-label="Coverage" data-measured={verdicts !== undefined}>
          {verdicts ? `${branches}% branches` : isStale ? "Coverage is stale" : "No coverage yet"}
        </output>
        {verdicts && <span className="aside">{percentOf(verdicts.figures.lines)}% lines</span>}
      </div>
    </Explained>
  );
}

export function Actions({ children }: { children?: ReactNode }): ReactNode {
  const app = useApp();
  const { hideGenerators, isBlackBox } = useValue(restrictionsAtom);
  const hasTests = useValue(testsTextAtom, (text) => text.trim() !== "");
  const isBusy = useValue(isBusyAtom);
  const downloadTests = (): void => download(baseName(app.get(testsPathAtom)), app.get(testsTextAtom));
  return (
    <>
      {!hideGenerators && <GenerateButton isBusy={isBusy} />}
      <Button disabled={isBusy} title="Ctrl+Enter" onClick={() => run(app)}>
        <Play /> Run tests
      </Button>
      {!hideGenerators && (
        <Button disabled={isBusy} onClick={() => findBugs(app)}>
          <Bug /> Find bugs
        </Button>
      )}
      {children}
      <ButtonOrStop look="quiet" disabled={!hasTests} onClick={downloadTests}>
        <Download /> Download tests
      </ButtonOrStop>
      <JobStatus />
      {!isBlackBox && <CoverageStatus />}
    </>
  );
}
