import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { playbackAtom } from "../../nets/state/playback";
import { apiAtom } from "../state/setup";
import { keepRunAsScenario } from "../state/shown";

export function KeepRunButton(): ReactNode {
  const app = useApp();
  const { model } = useValue(apiAtom);
  const isEmpty = useValue(playbackAtom, ({ firings }) => firings.length === 0);
  if (!model) return null;
  return (
    <Button look="quiet" disabled={isEmpty} onClick={() => keepRunAsScenario(app)}>
      <Workflow /> Make a scenario
    </Button>
  );
}
