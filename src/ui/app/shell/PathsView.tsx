import { atom } from "jotai/vanilla";
import { Fragment, lazy, type ReactNode, useEffect } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { isEdgesFile } from "../../../project/project";
import { BesideExercise } from "../../classroom/BesideExercise";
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
import { resultsAtom, testsTextAtom } from "../../paths/state/focus";
import { tabAtom } from "../../paths/state/panes";
import { steppingOr } from "../../paths/stepping/overlay";
import { Actions } from "../../paths/tests/Actions";
import { Output } from "../../paths/tests/Output";
import { type LowerTab, TestsPane } from "../../paths/tests/TestsPane";
import { displayAtom } from "../../workspace/display";
import { isBusyAtom } from "../../workspace/jobs";
import { Messages } from "../../workspace/Messages";
import { restrictionsAtom } from "../../workspace/restrictions";
import { workspaceAtom } from "../../workspace/workspace";
import { PhonePaths } from "./PhonePaths";
import { FindRacesButton, RacesFromSource, useMayRace } from "./RacesFromSource";
import { Welcome } from "./Welcome";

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
  { name: "source", title: "Code", Pane: Source, share: 37, least: "15%" },
  { name: "graph", title: "Graph", Pane: GraphPane, share: 36, least: "15%" },
  { name: "paths", title: "Paths", Pane: PathsPane, share: 27, least: 250 },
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

function LowerPane({ actions }: { actions?: ReactNode }): ReactNode {
  const mayRace = useMayRace();
  return <TestsPane tabs={LOWER_TABS.filter(({ id }) => mayRace || id !== "races")} actions={actions} />;
}

function AllActions(): ReactNode {
  return <Actions>{useMayRace() && <FindRacesButton />}</Actions>;
}

/** Until there is something to show in the lower half, the code and its graph have most of its room. */
const isLowerEmptyAtom = atom(
  (get) =>
    get(testsTextAtom) === "" &&
    get(tabAtom) === "tests" &&
    !get(isBusyAtom) &&
    !get(resultsAtom) &&
    !get(workspaceAtom).exercise,
);

const EMPTY_LOWER_SHARE = 24;

function Workbench(): ReactNode {
  const { upper, hasTests } = useShownPanes();
  const isBlackBox = useValue(restrictionsAtom, (restrictions) => restrictions.isBlackBox);
  const isLowerEmpty = useValue(isLowerEmptyAtom);
  const upperShare = isBlackBox ? 30 : 60;
  const lower = usePanelRef();
  const hasBoth = hasTests && upper.length > 0;
  useEffect(() => {
    const share = lower.current?.getSize().asPercentage ?? 0;
    // A pane that the user has made larger is left so.
    if (hasBoth && (isLowerEmpty || share < 100 - upperShare))
      lower.current?.resize(`${isLowerEmpty ? EMPTY_LOWER_SHARE : 100 - upperShare}%`);
  }, [isLowerEmpty, upperShare, hasBoth, lower]);
  const whole = upper.reduce((sum, { share }) => sum + share, 0);
  return (
    <div className="pane">
      {/* A panel that joins a group has no size yet when the effect asks, so the group starts anew. */}
      <Group key={`${upperShare} ${hasBoth}`} orientation="vertical" className="fill">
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
          <Panel id="lower" panelRef={lower} defaultSize={`${100 - upperShare}%`} minSize={48}>
            <LowerPane actions={<AllActions />} />
          </Panel>
        )}
      </Group>
      {!hasTests && <Messages />}
    </div>
  );
}

function OnPhone(): ReactNode {
  const { upper, hasTests } = useShownPanes();
  return (
    <PhonePaths
      upper={upper.map(({ title, Pane }) => ({ name: title, content: <Pane /> }))}
      tests={hasTests ? { pane: <LowerPane />, actions: <AllActions /> } : undefined}
    />
  );
}

export function PathsView(): ReactNode {
  const isNarrow = useIsNarrow();
  const hasExercise = useValue(workspaceAtom, (workspace) => workspace.exercise !== undefined);
  return (
    <>
      <Welcome />
      <main>
        {isNarrow ? (
          <OnPhone />
        ) : (
          <BesideExercise hasExercise={hasExercise}>
            <Workbench />
          </BesideExercise>
        )}
      </main>
    </>
  );
}
