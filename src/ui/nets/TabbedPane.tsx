import { Tabs } from "radix-ui";
import type { ReactNode } from "react";

interface Tab<Name extends string> {
  name: Name;
  title: string;
  /** With `scroll`, the tab's body is itself a stop for the keyboard. */
  className: string;
  content: ReactNode;
  isWithheld?: boolean;
}

interface TabbedPaneProps<Name extends string> {
  label: string;
  className: string;
  tabs: Tab<Name>[];
  open: Name;
  onOpen: (name: Name) => void;
  /** Controls that stand beside the tabs. */
  bar?: ReactNode;
  /** What stands between the tabs and their bodies. */
  children?: ReactNode;
}

export function TabbedPane<Name extends string>(props: TabbedPaneProps<Name>): ReactNode {
  const { label, className, open, onOpen, bar, children } = props;
  const tabs = props.tabs.filter(({ isWithheld }) => !isWithheld);
  const shown = tabs.find(({ name }) => name === open) ?? tabs[0];
  return (
    <Tabs.Root
      className={`pane ${className}`}
      value={shown?.name}
      onValueChange={(name) => onOpen(name as Name)}
    >
      <div className={bar ? "pane-bar net-transport" : "pane-bar"}>
        <Tabs.List className="tabs" aria-label={label}>
          {tabs.map(({ name, title }) => (
            <Tabs.Trigger key={name} className="tab" value={name}>
              {title}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {bar}
      </div>
      {children}
      {tabs.map(({ name, className, content }) => (
        <Tabs.Content
          key={name}
          value={name}
          className={className}
          tabIndex={className === "scroll" ? 0 : -1}
        >
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
