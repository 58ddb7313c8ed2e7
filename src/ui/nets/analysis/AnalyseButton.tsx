import { LoaderCircle, ScanSearch, Square } from "lucide-react";
import type { ReactNode } from "react";
import { stop, useJob } from "../../workspace/jobs";
import { analyse } from "../state/analysis";
import { useNet } from "../state/open-net";

/** While any work is under way, it stops that. */
export function AnalyseButton(): ReactNode {
  const status = useJob((job) => job.status);
  const canRun = useNet(({ checked, isBehind }) => checked !== undefined && !isBehind);
  return (
    <>
      <button
        type="button"
        className={status ? "button" : "button primary"}
        disabled={!status && !canRun}
        onClick={status ? stop : analyse}
      >
        {status ? <Square /> : <ScanSearch />} {status ? "Stop" : "Analyse"}
      </button>
      {status && (
        <span className="progress">
          <LoaderCircle className="spin" /> <span>{status}</span>
        </span>
      )}
    </>
  );
}
