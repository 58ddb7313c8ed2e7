import { OctagonX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useValue } from "../../kit/app";
import { playbackAtom } from "../state/playback";
import { isPlayingAtom } from "../state/playing";

export function MomentStatus(): ReactNode {
  const { moment, firings, timeline } = useValue(playbackAtom);
  const isPlaying = useValue(isPlayingAtom);
  const { transitions = [], invariants = [] } = moment?.checked.source ?? {};
  const isDead = transitions.length > 0 && moment?.enabled.size === 0 && !moment.fault;
  const broken = moment?.broken.map((index) => invariants[index]?.name || invariants[index]?.condition) ?? [];
  return (
    <p className="net-status" role="status" aria-label="Run" aria-busy={isPlaying}>
      {isDead && (
        <span className="badge net-alarm">
          <OctagonX /> Deadlock
        </span>
      )}
      {broken.length > 0 && (
        <span className="badge net-alarm" title={broken.join("\n")}>
          <TriangleAlert /> <span>Broken: {broken.join(", ")}</span>
        </span>
      )}
      <span>
        Step {timeline.step} of {firings.length}
      </span>
    </p>
  );
}
