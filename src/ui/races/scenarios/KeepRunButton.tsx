import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { usePlayback } from "../../nets/state/playback";
import { useSetup } from "../state/setup";
import { keepRunAsScenario } from "../state/shown";

export function KeepRunButton(): ReactNode {
  const hasModel = useSetup(({ model }) => model !== undefined);
  const isEmpty = usePlayback(({ firings }) => firings.length === 0);
  if (!hasModel) return null;
  return (
    <button type="button" className="button quiet" disabled={isEmpty} onClick={keepRunAsScenario}>
      <Workflow /> Make a scenario
    </button>
  );
}
