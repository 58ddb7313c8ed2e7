import type { ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { Button } from "../kit/controls/Button";
import { Empty } from "../kit/controls/Empty";
import { describeFault } from "../nets/state/playback";
import { DraftButton } from "./llm/views";
import { apiAtom, checkedAtom, updateRaces } from "./state/setup";

/** Why the net gives no scenarios, and what to do. */
export function NoModel(): ReactNode {
  const app = useApp();
  const checked = useValue(checkedAtom);
  const { mistake } = useValue(apiAtom);
  if (!checked) return <Empty title="The net has a mistake">Mend it first. The Inspector says where.</Empty>;
  if (mistake) return <Empty title="The net does not describe an API yet">{describeFault(mistake)}</Empty>;
  return (
    <div className="race-invitation">
      <Empty title="Test an API from this net">
        Say what each transition does to the API, in the Inspector or with a line such as{" "}
        <code>api call put(item)</code>. To see it done, open one of the races under Examples. To have a net
        learned from your class, paste the class in the Paths view and press Find races.
      </Empty>
      <div className="race-actions">
        <Button onClick={() => updateRaces(app, {})}>Take each transition as a call</Button>
        <DraftButton>Draft a net from a class, with an LLM</DraftButton>
      </div>
    </div>
  );
}
