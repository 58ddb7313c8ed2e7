import type { ReactNode } from "react";
import { describeTokens, tokensIn } from "../../../nets/marking";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { PlaceRow } from "../inspector/ElementLinks";
import { playbackAtom } from "../state/playback";
import { makeMarkingInitial } from "../state/playing";
import { useNetRules } from "../state/rules";

export function MarkingList(): ReactNode {
  const app = useApp();
  const { moment, timeline } = useValue(playbackAtom);
  const { isLocked } = useNetRules();
  const marked = (moment?.checked.source.places ?? []).flatMap(({ name }) => {
    const tokens = moment
      ? tokensIn(moment.checked, moment.marking, name).filter(({ count }) => count > 0)
      : [];
    return tokens.length > 0 ? { name, tokens } : [];
  });
  return (
    <section className="pane" aria-label="Tokens">
      <div className="net-subbar">
        <h2>Marking</h2>
        <span className="spacer" />
        {!isLocked && (
          <Button
            look="quiet"
            disabled={timeline.step === 0}
            title="Write this marking into the net as its initial one"
            onClick={() => makeMarkingInitial(app)}
          >
            Make it initial
          </Button>
        )}
      </div>
      <ul className="scroll rows" aria-label="Marking">
        {marked.map(({ name, tokens }) => (
          <PlaceRow key={name} name={name} figure={describeTokens(tokens)} />
        ))}
        {moment && marked.length === 0 && <li className="net-row aside">No place has a token.</li>}
      </ul>
    </section>
  );
}
