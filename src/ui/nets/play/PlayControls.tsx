import { OctagonX, Pause, Play, SkipBack, StepBack, StepForward, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton } from "../../kit/controls/Button";
import { playbackAtom } from "../state/playback";
import {
  DEFAULT_SEED,
  isPlayingAtom,
  pause,
  play,
  SPEEDS,
  seek,
  setSeed,
  speedAtom,
  stepBack,
  stepForward,
} from "../state/playing";

function RunStatus(): ReactNode {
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

function SeedField(): ReactNode {
  const app = useApp();
  const seed = useValue(playbackAtom, ({ document }) => document.seed ?? DEFAULT_SEED);
  const [isBlank, setBlank] = useState(false);
  return (
    <label className="field net-inline" title="The same seed gives the same random run">
      Seed
      <input
        inputMode="numeric"
        value={isBlank ? "" : seed}
        onBlur={() => setBlank(false)}
        onChange={({ target }) => {
          setBlank(target.value === "");
          if (/^\d{1,9}$/.test(target.value)) setSeed(app, Number(target.value));
        }}
      />
    </label>
  );
}

export function PlayControls(): ReactNode {
  const app = useApp();
  const { firings, timeline, moment } = useValue(playbackAtom);
  const isPlaying = useValue(isPlayingAtom);
  const speed = useValue(speedAtom);
  const { step } = timeline;
  const isStuck = !moment?.enabled.size;
  return (
    <>
      <div className="net-buttons">
        <IconButton label="Back to the start" disabled={step === 0} onClick={() => seek(app, 0)}>
          <SkipBack />
        </IconButton>
        <IconButton label="Step back" disabled={step === 0} onClick={() => stepBack(app)}>
          <StepBack />
        </IconButton>
        <Button
          className="button primary net-play"
          disabled={isStuck}
          onClick={() => (isPlaying ? pause : play)(app)}
        >
          {isPlaying ? <Pause /> : <Play />} {isPlaying ? "Pause" : "Play"}
        </Button>
        <IconButton label="Step forward" disabled={isStuck} onClick={() => stepForward(app)}>
          <StepForward />
        </IconButton>
      </div>
      <input
        type="range"
        className="net-slider"
        aria-label="Step"
        aria-valuetext={`${step} of ${firings.length}`}
        max={firings.length}
        value={step}
        disabled={firings.length === 0}
        onChange={({ target }) => seek(app, target.valueAsNumber)}
      />
      <label className="field net-inline">
        Speed
        <select value={speed} onChange={({ target }) => app.set(speedAtom, Number(target.value))}>
          {SPEEDS.map((each) => (
            <option key={each} value={each}>
              {each}×
            </option>
          ))}
        </select>
      </label>
      <SeedField />
      <RunStatus />
    </>
  );
}
