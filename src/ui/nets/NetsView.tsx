import "./nets.css";
import { atom } from "jotai/vanilla";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { Group, Panel, Separator, usePanelRef } from "react-resizable-panels";
import { type App, useApp, useValue } from "../kit/app";
import { useIsNarrow } from "../kit/narrow";
import { Messages } from "../workspace/Messages";
import { restrictionsAtom } from "../workspace/restrictions";
import { currentWorkspace } from "../workspace/workspace";
import { NetPane } from "./canvas/NetPane";
import { inscriptionCount, isCrowded } from "./drawing/net-scene";
import { PhoneNets } from "./PhoneNets";
import { PlayControls } from "./play/PlayControls";
import { type NetsSlots, useSlots } from "./slots";
import { netKeyAtom } from "./state/documents";
import { netAtom } from "./state/open-net";
import { type NetPanes, netPanesAtom } from "./state/panes";
import { rulesAtom } from "./state/rules";
import { TabbedPane } from "./TabbedPane";
import { LOWER_TABS, SIDE_TABS } from "./tabs";
import { TextPane } from "./text/TextPane";

/** The lower pane's share of the height, in per cent. */
const LOWER_HEIGHT = { usual: 28, presenting: 24 };
const ANY_HEIGHT = atom(undefined);
/** A net with more inscriptions than this is too small to read beside its text. */
const MOST_BESIDE_TEXT = 16;
/** A narrower window, in pixels, has no room for a crowded net's names between an exercise and the side pane. */
const WIDE_WINDOW = 1700;

/** The panes that a net opens with. It stays in the last net's tabs, if those are of use for any net. */
function openingPanes(app: App, slots: NetsSlots, presenting: boolean, last?: NetPanes): NetPanes {
  const { net, problems, isBehind } = app.get(netAtom);
  const { isTask, isLocked } = app.get(rulesAtom);
  const hasProblems = isBehind || problems.length > 0 || app.get(slots.problems).length > 0;
  const isStudents = isTask && !currentWorkspace(app).exercise?.isAuthor;
  return {
    side: last?.side === "analysis" ? last.side : "inspector",
    lower: last?.lower === "graph" ? last.lower : "run",
    ...slots.openingTabs(app),
    // The net takes the room of the text if it needs it, as it does at a projector, or if the text is locked.
    showsText: hasProblems || (!presenting && inscriptionCount(net) <= MOST_BESIDE_TEXT && !isLocked),
    showsSide: !isStudents || !isCrowded(net) || innerWidth >= WIDE_WINDOW,
  };
}

function usePanes(presenting: boolean): NetPanes {
  const [app, slots, key] = [useApp(), useSlots(), useValue(netKeyAtom)];
  const last = useRef<NetPanes>(undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is decided anew for each net, and not on each edit
  const opening = useMemo(() => openingPanes(app, slots, presenting, last.current), [key]);
  last.current = { ...opening, ...useValue(netPanesAtom) };
  return last.current;
}

function Panes({ presenting, task }: { presenting: boolean; task: ReactNode }): ReactNode {
  const slots = useSlots();
  const panes = usePanes(presenting);
  const isNarrow = useIsNarrow();
  const lowerTabs = [...LOWER_TABS, ...slots.lowerTabs];
  const { Bar = PlayControls, height = ANY_HEIGHT } =
    lowerTabs.find(({ name }) => name === panes.lower) ?? {};
  const wanted = useValue(height);
  const lowerPanel = usePanelRef();
  useEffect(() => {
    const before = lowerPanel.current?.getSize().asPercentage;
    if (wanted === undefined || before === undefined || before >= wanted) return;
    lowerPanel.current?.resize(`${wanted}%`);
    return () => lowerPanel.current?.resize(`${before}%`);
  }, [wanted, lowerPanel]);

  const side = <TabbedPane pane="side" open={panes.side} tabs={[...SIDE_TABS, ...slots.sideTabs]} />;
  const lower = (
    <TabbedPane pane="lower" open={panes.lower} tabs={lowerTabs} bar={<Bar />}>
      {!isNarrow && <Messages />}
    </TabbedPane>
  );
  if (isNarrow) return <PhoneNets task={task} lower={lower} side={side} startsLower={wanted !== undefined} />;
  return (
    <Group orientation="vertical">
      <Panel minSize="15%">
        <Group>
          {panes.showsText && (
            <>
              <Panel id="text" defaultSize="25%" minSize="12%">
                <TextPane />
              </Panel>
              <Separator className="separator" aria-label="Resize the text" />
            </>
          )}
          <Panel id="net" minSize={360}>
            <NetPane panes={panes} />
          </Panel>
          {panes.showsSide && (
            <>
              <Separator className="separator" aria-label="Resize the net" />
              <Panel id="side" defaultSize={presenting ? "28%" : "22%"} minSize={264} collapsible>
                {side}
              </Panel>
            </>
          )}
        </Group>
      </Panel>
      <Separator className="separator" aria-label="Resize the lower half" />
      <Panel
        panelRef={lowerPanel}
        defaultSize={`${LOWER_HEIGHT[presenting ? "presenting" : "usual"]}%`}
        minSize={44}
      >
        {lower}
      </Panel>
    </Group>
  );
}

/** `task` is an exercise's pane, for a phone, where it cannot stand beside the view. */
export function NetsView({ task }: { task?: ReactNode }): ReactNode {
  const presenting = useValue(restrictionsAtom, (restrictions) => restrictions.presenting);
  return <Panes key={String(presenting)} presenting={presenting} task={task} />;
}
