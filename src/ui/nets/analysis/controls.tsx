import { CircleCheck, CircleHelp, OctagonX, ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "../../../base/text/plurals";
import type { NetRun } from "../../../races/net-document";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { ButtonOrStop, JobStatus } from "../../workspace/job-controls";
import { analyse } from "../state/analysis";
import { canRunAtom } from "../state/open-net";
import { loadRun, play } from "../state/playing";

/** While any work is under way, it stops that. */
export function AnalyseButton(): ReactNode {
  const app = useApp();
  const canRun = useValue(canRunAtom);
  return (
    <>
      <ButtonOrStop look="primary" disabled={!canRun} onClick={() => analyse(app)}>
        <ScanSearch /> Analyse
      </ButtonOrStop>
      <JobStatus />
    </>
  );
}

const GLYPHS = { good: CircleCheck, bad: OctagonX, unknown: CircleHelp };

export function Verdict({ tone, children }: { tone: keyof typeof GLYPHS; children: ReactNode }): ReactNode {
  const Glyph = GLYPHS[tone];
  return (
    <p className="with-icon net-verdict" data-tone={tone}>
      <Glyph /> <span>{children}</span>
    </p>
  );
}

/** A run that the analysis found, to be played on the net. */
export function FoundRun({ name, steps }: Required<NetRun>): ReactNode {
  const app = useApp();
  const replay = (): void => {
    loadRun(app, { name, steps });
    play(app);
  };
  return (
    <div className="net-buttons">
      <span className="aside spacer">
        {steps.length === 0 ? "At the start" : `After ${counted(steps.length, "step")}`}
      </span>
      <Button aria-label={`Show: ${name}`} onClick={() => loadRun(app, { name, steps }, steps.length)}>
        Show
      </Button>
      {steps.length > 0 && (
        <Button aria-label={`Replay: ${name}`} onClick={replay}>
          Replay
        </Button>
      )}
    </div>
  );
}
