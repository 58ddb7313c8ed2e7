import { Play } from "lucide-react";
import { type FormEvent, type ReactNode, useMemo, useState } from "react";
import type { Analysis } from "../../../paths/analysis";
import { callFormOf } from "../../../paths/stepping/call";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { AS_CODE } from "../../kit/controls/with-code";
import { isBusyAtom } from "../../workspace/jobs";
import { tryInput } from "./recording";
import { type TypedCall, typedCallsAtom } from "./state";

export function TryForm({ analysis: { module, focal } }: { analysis: Analysis }): ReactNode {
  const app = useApp();
  const form = useMemo(() => callFormOf(module, focal), [module, focal]);
  const typed = useValue(typedCallsAtom).get(focal.name) ?? { setUp: form.setUp, arguments: "" };
  const [hasSetUp, showSetUp] = useState(typed.setUp !== "");
  const isBusy = useValue(isBusyAtom);
  const type = (change: Partial<TypedCall>): void =>
    app.set(typedCallsAtom, (all) => new Map(all).set(focal.name, { ...typed, ...change }));
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void tryInput(app, typed);
  };
  return (
    <form className="tool-row" aria-label="Try an input" onSubmit={submit}>
      {hasSetUp && (
        <textarea
          {...AS_CODE}
          aria-label="Set-up"
          placeholder="Python to run before the call"
          rows={typed.setUp.split("\n").length}
          value={typed.setUp}
          onChange={({ target }) => type({ setUp: target.value })}
        />
      )}
      <span className="typed-call">
        <code>{form.opening}</code>
        {form.parameters !== undefined && (
          <input
            {...AS_CODE}
            aria-label="Arguments"
            placeholder={form.parameters}
            value={typed.arguments}
            onChange={({ target }) => type({ arguments: target.value })}
          />
        )}
        <code>{form.closing}</code>
      </span>
      <button type="submit" className="button" aria-disabled={isBusy}>
        <Play /> Try it
      </button>
      <Button look="quiet" aria-expanded={hasSetUp} onClick={() => showSetUp(!hasSetUp)}>
        Set-up
      </Button>
    </form>
  );
}
