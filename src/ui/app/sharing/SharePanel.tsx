import { type ReactNode, useEffect, useMemo, useState } from "react";
import { describeError } from "../../../base/errors";
import { counted } from "../../../base/text/plurals";
import { linkPartsOf, partIds } from "../../../workspace/links/contents";
import { canNarrow, withoutOtherDefinitions } from "../../../workspace/links/narrowing";
import { defaultParts, withParts } from "../../../workspace/links/parts";
import type { Results, Workspace } from "../../../workspace/schema";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Check } from "../../kit/controls/Check";
import { Warning } from "../../kit/controls/Warning";
import { shortLink } from "../../workspace/links";
import { LinkPanel } from "../../workspace/sharing/LinkPanel";
import { currentWorkspace, testsPathOf, textOf } from "../../workspace/workspace";
import { resultsFor, wholeWorkspace } from "./share";

/** The outcome of running the tests on what a link holds; nothing until it is known. */
function useRerun(shared: Workspace | undefined, whole: Workspace): Results | Error | undefined {
  const app = useApp();
  const [last, setLast] = useState<{ of: Workspace; outcome: Results | Error }>();
  useEffect(() => {
    if (!shared) return;
    const job = new AbortController();
    const keep = (outcome: Results | Error): unknown =>
      job.signal.aborted || setLast({ of: shared, outcome });
    resultsFor(app, shared, whole, job.signal).then(keep, keep);
    return () => job.abort();
  }, [shared, whole]);
  return last && last.of === shared ? last.outcome : undefined;
}

function describeLoss(before: Results | undefined, after: Results | Error | undefined): string | undefined {
  if (after instanceof Error)
    return `The tests do not run with only this, so the link has no results. ${describeError(after)}`;
  const passed = new Set(
    before?.run.tests.filter(({ outcome }) => outcome === "passed").map(({ name }) => name),
  );
  const lost = after?.run.tests.filter(({ name, outcome }) => outcome !== "passed" && passed.has(name)) ?? [];
  return (
    lost[0] &&
    `${counted(lost.length, "test")} no longer ${lost[1] ? "pass" : "passes"} with only this. Add any file that ${lost[0].name} needs.`
  );
}

export function SharePanel(): ReactNode {
  const app = useApp();
  const [whole] = useState<Workspace>(() => ({
    ...wholeWorkspace(app),
    transcripts: currentWorkspace(app).transcripts,
  }));
  const [isNarrowed, setNarrowed] = useState(false);
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const base = useMemo(
    () => (isNarrowed ? withoutOtherDefinitions(app.parse, whole) : whole),
    [isNarrowed, whole],
  );
  const { needed, required, withheld } = useMemo(() => defaultParts(app.parse, base), [base]);
  const parts = useMemo(() => linkPartsOf(whole), [whole]);
  const chosen = useMemo(
    () => new Set([...needed, ...choices.keys()].filter((id) => choices.get(id) !== false)),
    [needed, choices],
  );
  const built = useMemo(() => withParts(app.parse, base, chosen), [base, chosen]);
  const choose = (id: string, isOn: boolean): void => setChoices(new Map(choices).set(id, isOn));

  // Sharing must never run code that came from someone else and has not been run here.
  const mayRun = whole.results && !whole.results.fromSender && textOf(built, testsPathOf(built)) !== "";
  const mustRun = mayRun && chosen.has(partIds.results) && !built.results;
  const rerun = useRerun(mustRun ? built : undefined, whole);
  const shared = useMemo(
    () => (rerun && !(rerun instanceof Error) ? { ...built, results: rerun } : built),
    [built, rerun],
  );

  const loss = describeLoss(whole.results, rerun);
  const offered = parts.filter(({ id, within }) => !required.has(id) && (!within || chosen.has(within)));
  const leftOut = offered.filter(({ id }) => !chosen.has(id));
  const held = leftOut.filter(({ id }) => withheld.has(id)).map(({ name }) => name);
  const waiting = mustRun && !rerun && (
    <div className="link-row">
      <output className="aside">Running the tests on what the link holds…</output>
      <span className="spacer" />
      <Button onClick={() => choose(partIds.results, false)}>Leave out the results</Button>
    </div>
  );
  return (
    <LinkPanel
      shared={shared}
      short={isNarrowed || choices.size > 0 ? undefined : shortLink(app)}
      waiting={waiting}
    >
      {held.length > 0 && (
        <Warning>Left out, as it may be private, though the code names it: {held.join(", ")}.</Warning>
      )}
      {loss && <Warning>{loss}</Warning>}
      {offered.length > 0 && (
        <details>
          <summary>Choose what it holds{leftOut.length > 0 && ` (${leftOut.length} left out)`}</summary>
          <div className="link-choices">
            {offered.map(({ id, name, within }) => (
              <Check key={id} isOn={chosen.has(id)} onChange={(isOn) => choose(id, isOn)}>
                {name}
                {within &&
                  offered.some((other) => other.name === name && !other.within) &&
                  ", as the net has it"}
              </Check>
            ))}
          </div>
        </details>
      )}
      {canNarrow(whole) && whole.function && (
        <Check isOn={isNarrowed} onChange={setNarrowed}>
          Leave out the code that {whole.function} does not need
        </Check>
      )}
    </LinkPanel>
  );
}
