import { type ReactNode, useEffect } from "react";
import { useApp, useValue } from "../kit/app";
import { atomPer } from "../kit/atoms";
import { OnePane } from "../kit/panes/OnePane";
import { Messages } from "../workspace/Messages";
import { NetPane } from "./canvas/NetPane";
import { netKeyAtom } from "./state/documents";
import { netPanesAtom } from "./state/panes";
import { TextPane } from "./text/TextPane";

const shownAtom = atomPer<string | undefined>(netKeyAtom, () => undefined);

interface PhoneNetsProps {
  task: ReactNode;
  lower: ReactNode;
  side: ReactNode;
  /** The net opens with something to see in the lower pane, such as a race that was found. */
  startsLower: boolean;
}

export function PhoneNets({ task, lower, side, startsLower }: PhoneNetsProps): ReactNode {
  const app = useApp();
  // A tab that an action opens must come into view.
  useEffect(
    () =>
      app.watch(netPanesAtom, (now, before) => {
        if (now.lower && now.lower !== before.lower) app.set(shownAtom, "Runs");
        else if (now.side && now.side !== before.side) app.set(shownAtom, "Details");
      }),
    [],
  );
  return (
    <OnePane
      panes={[
        Boolean(task) && { name: "Task", content: task },
        { name: "Net", content: <NetPane /> },
        { name: "Runs", content: lower },
        { name: "Details", content: side },
        { name: "Text", content: <TextPane /> },
      ]}
      shown={useValue(shownAtom) ?? (startsLower && !task ? "Runs" : undefined)}
      onShow={(name) => app.set(shownAtom, name)}
      dock={<Messages />}
    />
  );
}
