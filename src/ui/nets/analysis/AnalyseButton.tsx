import { LoaderCircle, ScanSearch, Square } from "lucide-react";
import type { ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { statusAtom, stop } from "../../workspace/jobs";
import { analyse } from "../state/analysis";
import { canRunAtom } from "../state/open-net";

/** While any work is under way, it stops that. */
export function AnalyseButton(): ReactNode {
  const app = useApp();
  const status = useValue(statusAtom);
  const canRun = useValue(canRunAtom);
  return (
    <>
      <Button
        look={status ? undefined : "primary"}
        disabled={!status && !canRun}
        onClick={() => (status ? stop(app) : analyse(app))}
      >
        {status ? <Square /> : <ScanSearch />} {status ? "Stop" : "Analyse"}
      </Button>
      {status && (
        <span className="progress">
          <LoaderCircle className="spin" /> <span>{status}</span>
        </span>
      )}
    </>
  );
}
