import type { ReactNode } from "react";
import { turnsAfter } from "../../../races/oracle/story";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { isBusyAtom } from "../../workspace/jobs";
import { takeTurn } from "../state/searching";
import { setupAtom } from "../state/setup";
import type { ShownRun } from "../state/shown";

/** Lets the user play the scheduler from the entry on show. */
export function Turns({ run, at }: { run: ShownRun; at: number }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const { canSearch } = useValue(setupAtom);
  const turns = turnsAfter(run, run.story, at).toSorted((a, b) => a.lane.localeCompare(b.lane));
  return (
    <div className="race-turns" role="toolbar" aria-label="Who runs next">
      <span className="aside">
        {turns.length > 0
          ? "You be the scheduler. Run next:"
          : "Step back to where two threads can run, and choose which goes next."}
      </span>
      {turns.map((turn) => (
        <Button
          key={turn.lane}
          aria-disabled={isBusy || !canSearch}
          onClick={() => canSearch && takeTurn(app, run, turn)}
        >
          {turn.lane}
        </Button>
      ))}
    </div>
  );
}
