import { Fragment, lazy, type ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { isEdgesFile } from "../../../project/project";
import { BesideExercise, LazyExercisePane } from "../../classroom/BesideExercise";
import { useValue } from "../../kit/app";
import { useIsNarrow } from "../../kit/narrow";
import { bugOverlayAtom } from "../../paths/bugs/state";
import { GraphPane } from "../../paths/graph/GraphPane";
import { PathsPane } from "../../paths/list/PathsPane";
import { mutantsOverlayAtom } from "../../paths/mutants/overlay";
import { contextOverlayAtom } from "../../paths/prompts/context-overlay";
import {
  coverageOverlayAtom,
  joinOverlays,
  problemOverlayAtom,
  selectionOverlayAtom,
  unreachableOverlayAtom,
} from "../../paths/source/overlays";
import { SourcePane } from "../../paths/source/SourcePane";
import { steppingOr } from "../../paths/stepping/overlay";
import { Output } from "../../paths/tests/Output";
import { type LowerTab, TestsPane } from "../../paths/tests/TestsPane";
import { displayAtom } from "../../workspace/display";
import { Messages } from "../../workspace/Messages";
import { restrictionsAtom } from "../../workspace/restrictions";
import { workspaceAtom } from "../../workspace/workspace";
import { FindRacesButton, RacesFromSource, useMayRace } from "./RacesFromSource";

const StepPane = lazy(async () => ({ default: (await import("../../paths/stepping/StepPane")).StepPane }));
const MutantsPane = lazy(async () => ({
  default: (await import("../../paths/mutants/MutantsPane")).MutantsPane,
}));
const BugsPane = lazy(async () => ({ default: (await import("../../paths/bugs/BugsPane")).BugsPane }));
const PromptPane = lazy(async () => ({
  default: (await import("../../paths/prompts/PromptPane")).PromptPane,
}));

const LOWER_TABS: LowerTab[] = [
  { id: "step", title: "Try and step", Content: StepPane, needsNoTests: true },
  {
    id: "bugs",
    title: "Bugs",
    Content: BugsPane,
    needsNoTests: true,
    isHidden: ({ hideGenerators }) => hideGenerators,
  },
  { id: "races", title: "Races", Content: RacesFromSource, needsNoTests: true },
  { id: "mutants", title: "Mutants", Content: MutantsPane, isHidden: ({ isBlackBox }) => isBlackBox },
  {
    id: "prompt",
    title: "Prompt",
    Content: PromptPane,
    scrolls: true,
    // A prompt spells out a path.
    isHidden: ({ hideAnswers, hideGenerators }) => hideAnswers || hideGenerators,
  },
  { id: "output", title: "Output", Content: Output, scrolls: true },
];

const sourceOverlayAtom = joinOverlays([
  steppingOr(coverageOverlayAtom, selectionOverlayAtom, mutantsOverlayAtom, bugOverlayAtom),
  unreachableOverlayAtom,
  contextOverlayAtom,
  problemOverlayAtom,
]);

const noOverlayAtom = joinOverlays([]);

function Source(): ReactNode {
  const isBlackBox = useValue(restrictionsAtom, (restrictions) => restrictions.isBlackBox);
  return <SourcePane overlay={isBlackBox ? noOverlayAtom : sourceOverlayAtom} />;
}

const UPPER_PANES = [
  { name: "source", Pane: Source, share: 37, least: "15%" },
  { name: "graph", Pane: GraphPane, share: 36, least: "15%" },
  { name: "paths", Pane: PathsPane, share: 27, least: 250 },
] as const;

/** A bare graph has no tests, and an exercise that hides the answers has no list. */
function useShownPanes(): { upper: (typeof UPPER_PANES)[number][]; hasTests: boolean } {
  const panes = useValue(displayAtom, (display) => display.panes);
  const { hideAnswers, isBlackBox } = useValue(restrictionsAtom);
  const isBare = useValue(workspaceAtom, (workspace) => isEdgesFile(workspace.source));
  return {
    upper: UPPER_PANES.filter(
      ({ name }) =>
        panes.includes(name) && !(name === "paths" && hideAnswers) && !(name === "graph" && isBlackBox),
    ),
    hasTests: panes.includes("tests") && !isBare,
  };
}

function LowerPane({ isNarrow }: { isNarrow: boolean }): ReactNode {
  const mayRace = useMayRace();
  const tabs = LOWER_TABS.filter(({ id }) => mayRace || id !== "races");
  return <TestsPane tabs={tabs} isNarrow={isNarrow} moreActions={mayRace && <FindRacesButton />} />;
}

function Workbench(): ReactNode {
  const { upper, hasTests } = useShownPanes();
  const isBlackBox = useValue(restrictionsAtom, (restrictions) => restrictions.isBlackBox);
  const upperShare = isBlackBox ? 30 : 60;
  const whole = upper.reduce((sum, { share }) => sum + share, 0);
  return (
    <div className="pane">
      <Group key={upperShare} orientation="vertical" className="fill">
        {upper.length > 0 && (
          <Panel id="upper" defaultSize={`${upperShare}%`} minSize="15%">
            <Group>
              {upper.map(({ name, Pane, share, least }, index) => (
                <Fragment key={name}>
                  {index > 0 && (
                    <Separator className="separator" aria-label={`Resize the ${upper[index - 1]?.name}`} />
                  )}
                  <Panel id={name} defaultSize={`${(100 * share) / whole}%`} minSize={least}>
                    <Pane />
                  </Panel>
                </Fragment>
              ))}
            </Group>
          </Panel>
        )}
        {upper.length > 0 && hasTests && (
          <Separator className="separator" aria-label="Resize the lower half" />
        )}
        {hasTests && (
          <Panel id="lower" defaultSize={`${100 - upperShare}%`} minSize={48}>
            <LowerPane isNarrow={false} />
          </Panel>
        )}
      </Group>
      {!hasTests && <Messages />}
    </div>
  );
}

function OneColumn({ children }: { children: ReactNode }): ReactNode {
  const { upper, hasTests } = useShownPanes();
  return (
    <main className="one-column">
      {children}
      {upper.map(({ name, Pane }) => (
        <Pane key={name} />
      ))}
      {hasTests ? <LowerPane isNarrow /> : <Messages />}
    </main>
  );
}

export function PathsView(): ReactNode {
  const isNarrow = useIsNarrow();
  const hasExercise = useValue(workspaceAtom, (workspace) => workspace.exercise !== undefined);
  if (isNarrow) return <OneColumn>{hasExercise && <LazyExercisePane />}</OneColumn>;
  return (
    <main>
      <BesideExercise hasExercise={hasExercise}>
        <Workbench />
      </BesideExercise>
    </main>
  );
}
