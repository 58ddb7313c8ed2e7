import type { ReactNode } from "react";
import { useApp, useValue } from "../kit/app";
import { Empty } from "../kit/controls/Empty";
import { DraftButton } from "./llm/views";
import { setupAtom, updateRaces } from "./state/setup";

/** Why the net gives no scenarios, and what to do. */
export function NoModel(): ReactNode {
  const app = useApp();
  const { checked, problem } = useValue(setupAtom);
  if (!checked) return <Empty title="The net has a mistake">Mend it first. The Inspector says where.</Empty>;
  if (problem) return <Empty title="The net does not describe an API yet">{problem}</Empty>;
  return (
    <div className="race-invitation">
      <Empty title="Test an API from this net">
        Say what each transition does to the API, in the Inspector or with a line such as{" "}
        <code>api call put(item)</code>. To see it done, open one of the races under Examples.
      </Empty>
      <div className="race-actions">
        <button type="button" className="button" onClick={() => updateRaces(app, {})}>
          Take each transition as a call
        </button>
        <DraftButton className="button">Draft a net from a class, with an LLM</DraftButton>
      </div>
    </div>
  );
}
