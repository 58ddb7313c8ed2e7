import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { FillButton } from "../kit/panes/FillButton";
import type { NetTab } from "./slots";
import { netKeyAtom } from "./state/documents";
import { netPanesAtom } from "./state/panes";
import { useNetRules } from "./state/rules";

const LABELS = { side: "Side pane", lower: "Lower pane" };

interface TabbedPaneProps {
  pane: keyof typeof LABELS;
  tabs: NetTab[];
  open: string;
  /** Controls that stand beside the tabs. */
  bar?: ReactNode;
  /** What stands between the tabs and their bodies. */
  children?: ReactNode;
}

export function TabbedPane({ pane, tabs, open, bar, children }: TabbedPaneProps): ReactNode {
  const app = useApp();
  const netKey = useValue(netKeyAtom);
  const rules = useNetRules();
  const offered = tabs.filter(({ hiddenBy }) => !hiddenBy || !rules[hiddenBy]);
  const shown = offered.find(({ name }) => name === open) ?? offered[0];
  return (
    <Tabs.Root
      className={`pane net-${pane}`}
      value={shown?.name}
      onValueChange={(name) => app.update(netPanesAtom, { [pane]: name })}
    >
      <div className={bar ? "pane-bar net-transport" : "pane-bar"}>
        <Tabs.List className="tabs" aria-label={LABELS[pane]}>
          {offered.map(({ name, title }) => (
            <Tabs.Trigger key={name} className="tab" value={name}>
              {title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {bar}
        <FillButton />
      </div>
      {children}
      {offered.map(({ name, className, Content }) => (
        <Tabs.Content
          key={name}
          value={name}
          className={className}
          tabIndex={className === "scroll" ? 0 : -1}
        >
          <Content key={netKey} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
