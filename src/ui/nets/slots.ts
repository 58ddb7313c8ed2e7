import type { Atom } from "jotai/vanilla";
import { type ComponentType, createContext, useContext, useMemo } from "react";
import type { Problem } from "../../nets/net";
import { type App, useValue } from "../kit/app";
import { netAtom } from "./state/open-net";
import type { NetPanes } from "./state/panes";
import type { NetRules } from "./state/rules";

export interface NetTab {
  name: string;
  title: string;
  /** With `scroll`, the tab's body is itself a stop for the keyboard. */
  className: string;
  /** It is mounted afresh for each net. */
  Content: ComponentType;
  /** The rule of an exercise that withholds the tab. */
  hiddenBy?: keyof NetRules;
}

export interface LowerTab extends NetTab {
  /** Stands beside the tabs, in place of the controls that play the net. */
  Bar?: ComponentType;
  /** The share of the view's height, in per cent, to which the pane grows while the tab is open. */
  height?: Atom<number | undefined>;
}

/** What another feature adds to the Nets view. */
export interface NetsSlots {
  sideTabs: NetTab[];
  lowerTabs: LowerTab[];
  /** Buttons above the run's list of steps. */
  RunActions: ComponentType;
  /** Problems in the open net that do not keep it from running. They are shown like the net's own. */
  problems: Atom<Problem[]>;
  /** The tabs to show when a net is opened, if it calls for any. */
  openingTabs: (app: App) => Partial<Pick<NetPanes, "side" | "lower">>;
}

export const SlotsContext = createContext<NetsSlots | undefined>(undefined);

export function useSlots(): NetsSlots {
  return useContext(SlotsContext) as NetsSlots;
}

/** The open net's own problems, and those that the slots add. */
export function useProblems(): Problem[] {
  const [own, added] = [useValue(netAtom, ({ problems }) => problems), useValue(useSlots().problems)];
  return useMemo(() => [...own, ...added], [own, added]);
}
