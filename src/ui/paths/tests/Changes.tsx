import "./changes.css";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { baseName } from "../../../base/file-paths";
import type { ChangedResult, Update } from "../../../paths/generate/changes";
import { describeUpdate, differenceOf } from "../../../paths/generate/difference";
import { useApp, useValue } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { isBusyAtom } from "../../workspace/jobs";
import { accept, decline, updatesAtom } from "../state/changes";
import { sourcePathAtom } from "../state/focus";

function Difference({ change }: { change: ChangedResult }): ReactNode {
  return (
    <li>
      {!change.after && <pre className="change-message">{change.message}</pre>}
      <pre className="change-lines">
        {differenceOf(change).map(({ sign, text }, index) => {
          const Line = ({ "-": "del", "+": "ins", " ": "span" } as const)[sign];
          // biome-ignore lint/suspicious/noArrayIndexKey: a line is known by its number
          return <Line key={index}>{`${sign} ${text}\n`}</Line>;
        })}
      </pre>
    </li>
  );
}

function Offer({ updates }: { updates: Update[] }): ReactNode {
  const app = useApp();
  const isBusy = useValue(isBusyAtom);
  const source = useValue(sourcePathAtom);
  const isGone = updates.every(({ kind }) => kind === "gone");
  return (
    <>
      <div className="message caution">
        <TriangleAlert />
        <p role="status">{updates.map((update) => describeUpdate(update, baseName(source))).join(" ")}</p>
        <Button disabled={isBusy} onClick={() => accept(app, updates)}>
          {isGone ? "Remove these tests" : "Update these tests"}
        </Button>
        <Button look="quiet" onClick={() => decline(app, updates)}>
          Keep them
        </Button>
      </div>
      {!isGone && (
        <ul aria-label="Changed results">
          {updates.flatMap(({ changes }) =>
            changes.map((each) => <Difference key={each.test} change={each} />),
          )}
        </ul>
      )}
    </>
  );
}

/** The generated tests that no longer hold, each beside what would take its place. */
export function Changes(): ReactNode {
  const updates = useValue(updatesAtom);
  if (updates.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="changes" aria-label="Changed behaviour" tabIndex={0}>
      {[true, false].map((isGone) => {
        const some = updates.filter(({ kind }) => (kind === "gone") === isGone);
        return some.length > 0 && <Offer key={`${isGone}`} updates={some} />;
      })}
    </section>
  );
}
