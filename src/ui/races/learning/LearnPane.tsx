import type { FormEvent, ReactNode } from "react";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { AS_CODE } from "../../kit/controls/with-code";
import { hintsAtom } from "./hints";

/** A tab of the Paths view. */
export function LearnPane({ onFind }: { onFind(): void }): ReactNode {
  const app = useApp();
  const { make, invariant } = useValue(hintsAtom);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onFind();
  };
  return (
    <div className="scroll">
      <form className="tool-row" aria-label="Before a search for races" onSubmit={submit}>
        <label
          className="term"
          title="A Python expression that makes the object. Without it, the constructor's arguments are found."
        >
          Make it with
          <input
            {...AS_CODE}
            value={make}
            placeholder="such as Pool(2)"
            onChange={({ target }) => app.update(hintsAtom, { make: target.value })}
          />
        </label>
        <label className="term" title="A Python expression over self, true whenever no call is running">
          Invariant
          <input
            {...AS_CODE}
            value={invariant}
            placeholder="such as self.balance >= 0"
            onChange={({ target }) => app.update(hintsAtom, { invariant: target.value })}
          />
        </label>
        <input type="submit" hidden />
      </form>
      <Empty title="Does it still work when calls overlap?">
        Find races learns what the class of the chosen method does, one call at a time. It then runs the calls
        together, under threads or tasks. A function that starts its own is run under many schedules. Both
        fields are optional.
      </Empty>
    </div>
  );
}
