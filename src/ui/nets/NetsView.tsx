import "./nets.css";
import "../races/races.css";
import { type ReactNode, useEffect, useLayoutEffect } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { BesideExercise, LazyExercisePane } from "../classroom/BesideExercise";
import { type App, useApp, useValue } from "../kit/app";
import { useIsNarrow } from "../kit/narrow";
import { useReport } from "../races/state/searching";
import { setupAtom } from "../races/state/setup";
import { restrictionsAtom } from "../workspace/restrictions";
import { currentWorkspace } from "../workspace/workspace";
import { NetPane } from "./canvas/NetPane";
import { isCrowded, smallPrintOf } from "./drawing/net-scene";
import { LowerPane } from "./LowerPane";
import { SidePane } from "./SidePane";
import { netAtom } from "./state/open-net";
import { type NetPanes, netPanesAtom } from "./state/panes";
import { rulesOf, useNetRules } from "./state/rules";
import { TextPane } from "./text/TextPane";

/** The lower pane's share of the height, in per cent. */
const FOR_LISTS = 28;
const FOR_PRESENTING = 24;
const ROOM: Partial<Record<NetPanes["lower"], number>> = { graph: 48, scenario: 42, adapter: 54, races: 54 };
/** A net with more small print than this is too small to read beside its text. */
const MOST_BESIDE_TEXT = 16;
/** The window's width, in pixels. */
const ROOM_FOR_BOTH = 1700;

/** The net takes the room of the text if it needs it, as it does at a projector, or if the text is locked. */
function opensWithText(app: App, presenting: boolean): boolean {
  const { net, problems, isBehind } = app.get(netAtom);
  if (isBehind || problems.length > 0) return true;
  return !presenting && smallPrintOf(net) <= MOST_BESIDE_TEXT && !rulesOf(currentWorkspace(app)).isLocked;
}

/** Between an exercise and the side pane, a laptop has no room for a crowded net's names. */
function opensWithSide(app: App): boolean {
  const workspace = currentWorkspace(app);
  const isStudents = rulesOf(workspace).isTask && !workspace.exercise?.isAuthor;
  return !isStudents || !isCrowded(app.get(netAtom).net) || innerWidth >= ROOM_FOR_BOTH;
}

/** The Races tab needs no room until it has something to show. */
function useRoomBelow(): number | undefined {
  const tab = useValue(netPanesAtom, ({ lower }) => lower);
  const hasReport = useReport() !== undefined;
  const hasRecording = useValue(setupAtom, ({ races }) => races.shown?.recording !== undefined);
  return tab === "races" && !hasReport && !hasRecording ? undefined : ROOM[tab];
}

function Panes({ presenting }: { presenting: boolean }): ReactNode {
  const app = useApp();
  const lower = usePanelRef();
  const id = useValue(netAtom, (model) => model.id);
  const { showsText, showsSide } = useValue(netPanesAtom);
  const room = useRoomBelow();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is decided anew for each net
  useLayoutEffect(
    () =>
      app.update(netPanesAtom, { showsText: opensWithText(app, presenting), showsSide: opensWithSide(app) }),
    [id, presenting],
  );
  useEffect(() => {
    const before = lower.current?.getSize().asPercentage;
    if (room === undefined || before === undefined || before >= room) return;
    lower.current?.resize(`${room}%`);
    return () => lower.current?.resize(`${before}%`);
  }, [room, lower]);
  return (
    <Group orientation="vertical">
      <Panel minSize="15%">
        <Group>
          {showsText && (
            <>
              <Panel id="text" defaultSize="25%" minSize="12%">
                <TextPane />
              </Panel>
              <Separator className="separator" aria-label="Resize the text" />
            </>
          )}
          <Panel id="net" minSize={360}>
            <NetPane />
          </Panel>
          {showsSide && (
            <>
              <Separator className="separator" aria-label="Resize the net" />
              <Panel id="side" defaultSize={presenting ? "28%" : "22%"} minSize={264} collapsible>
                <SidePane />
              </Panel>
            </>
          )}
        </Group>
      </Panel>
      <Separator className="separator" aria-label="Resize the lower half" />
      <Panel panelRef={lower} defaultSize={`${presenting ? FOR_PRESENTING : FOR_LISTS}%`} minSize={44}>
        <LowerPane />
      </Panel>
    </Group>
  );
}

export function NetsView(): ReactNode {
  const isNarrow = useIsNarrow();
  const presenting = useValue(restrictionsAtom, (restrictions) => restrictions.presenting);
  const { isTask } = useNetRules();
  if (!isNarrow)
    return (
      <BesideExercise hasExercise={isTask}>
        <Panes key={String(presenting)} presenting={presenting} />
      </BesideExercise>
    );
  return (
    <div className="one-column">
      {isTask && <LazyExercisePane />}
      <NetPane />
      <LowerPane />
      <SidePane />
      <TextPane />
    </div>
  );
}
