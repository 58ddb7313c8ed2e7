import { Swords } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { type App, useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { showError } from "../../kit/messages";
import { isBusyAtom } from "../../workspace/jobs";
import { restrictionsAtom } from "../../workspace/restrictions";
import { textOf, workspaceAtom } from "../../workspace/workspace";

const LearnPane = lazy(async () => ({ default: (await import("../../races/learning/LearnPane")).LearnPane }));

/** A file of plain functions has nothing that could race. */
const MAY_RACE = /^class\b|\b(threading|asyncio|anyio|concurrent)\b/m;

function findRaces(app: App): void {
  import("./races-from-source")
    .then(({ findRacesInSource }) => findRacesInSource(app))
    .catch((error) => showError(app, error));
}

export function useMayRace(): boolean {
  const isHidden = useValue(restrictionsAtom, (restrictions) => restrictions.hideGenerators);
  return (
    useValue(workspaceAtom, (workspace) => MAY_RACE.test(textOf(workspace, workspace.source))) && !isHidden
  );
}

export function FindRacesButton(): ReactNode {
  const app = useApp();
  return (
    <Button id="find-races" disabled={useValue(isBusyAtom)} onClick={() => findRaces(app)}>
      <Swords /> Find races
    </Button>
  );
}

export function RacesFromSource(): ReactNode {
  const app = useApp();
  return <LearnPane onFind={() => findRaces(app)} />;
}
