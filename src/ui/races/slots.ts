import "./races.css";
import { atom } from "jotai/vanilla";
import { shallowAtom } from "../kit/atoms";
import type { NetsSlots } from "../nets/slots";
import { displayAtom } from "../workspace/display";
import { AdapterTab } from "./binding/AdapterTab";
import { RacesTab } from "./results/RacesTab";
import { SearchBar } from "./results/SearchBar";
import { KeepRunButton } from "./scenarios/KeepRunButton";
import { ScenarioList } from "./scenarios/ScenarioList";
import { ScenarioTab } from "./scenarios/ScenarioTab";
import { searchAtom } from "./state/results";
import { apiAtom } from "./state/setup";
import { openingTabs, recordingAtom } from "./state/shown";

const TAB = { className: "race-tab", hiddenBy: "hidesApi" } as const;

/** The Races tab needs no room until it has something to show. */
const racesHeightAtom = atom((get) => {
  const height = get(displayAtom).present ? 74 : 60;
  return get(searchAtom) || get(recordingAtom) ? height : undefined;
});

/** All that races add to the Nets view. */
export const RACES_SLOTS: NetsSlots = {
  sideTabs: [{ ...TAB, name: "scenarios", title: "Scenarios", Content: ScenarioList }],
  lowerTabs: [
    { ...TAB, name: "scenario", title: "Scenario", Content: ScenarioTab, height: atom(42) },
    { ...TAB, name: "adapter", title: "Adapter", Content: AdapterTab, Bar: SearchBar, height: atom(54) },
    { ...TAB, name: "races", title: "Races", Content: RacesTab, Bar: SearchBar, height: racesHeightAtom },
  ],
  RunActions: KeepRunButton,
  problems: shallowAtom((get) => [get(apiAtom).mistake?.problem ?? []].flat()),
  openingTabs,
};
