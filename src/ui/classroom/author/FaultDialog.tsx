import { diffLines } from "diff";
import { type ReactNode, useMemo } from "react";
import { merge } from "../../../classroom/authoring/changes";
import { type FaultyVersion, isStale } from "../../../classroom/authoring/faulty-versions";
import { useApp } from "../../kit/app";
import { Button } from "../../kit/controls/Button";
import { Modal } from "../../kit/controls/Modal";
import { Warning } from "../../kit/controls/Warning";
import { undoable } from "../../workspace/undo";
import { CodeArea } from "../controls";
import { dialogAtom } from "../exercise-state";

const MOST_LINES_CHANGED = 400;
const MOST_ROWS = 14;

interface FaultDialogProps {
  version: Pick<FaultyVersion, "path" | "text" | "base" | "right">;
  onChange: (change: { text: string; base: string | undefined }) => void;
  /** Fields that stand above the code. */
  children?: ReactNode;
}

function Differences({ right, text }: { right: string; text: string }): ReactNode {
  const parts = useMemo(() => diffLines(right, text, { maxEditLength: MOST_LINES_CHANGED }), [right, text]);
  const changed = parts?.filter(({ added, removed }) => added || removed);
  if (!changed) return null;
  if (changed.length === 0) return <p className="aside">So far it is the same as the right code.</p>;
  return (
    <section className="field" aria-label="How it differs from the right code">
      How it differs from the right code
      <pre className="differences">
        {changed.map(({ added, value }, index) => {
          const Line = added ? "ins" : "del";
          // biome-ignore lint/suspicious/noArrayIndexKey: two changes can be alike
          return <Line key={index}>{value.trimEnd().replace(/^/gm, added ? "+ " : "- ")}</Line>;
        })}
      </pre>
    </section>
  );
}

export function FaultDialog({ version, onChange, children }: FaultDialogProps): ReactNode {
  const app = useApp();
  const { path, text, base, right } = version;
  const onClose = (): void => app.set(dialogAtom, undefined);
  const isBehind = isStale(version);
  const merged = isBehind && base ? merge(base, right, text) : undefined;
  const adopt = (text: string): void =>
    undoable(app, "Made the edit in the faulty version too.", () => onChange({ text, base: right }));
  return (
    <Modal title="A faulty version" isWide onClose={onClose}>
      {children}
      {isBehind && (
        <>
          <Warning>
            {path} {base ? "has" : "may have"} been edited since this was written. It must differ by its fault
            alone, or a test can catch it without finding that.
          </Warning>
          <div className="field-row">
            {merged !== undefined && (
              <Button look="primary" onClick={() => adopt(merged)}>
                Make the same edit here
              </Button>
            )}
            <Button onClick={() => onChange({ text, base: right })}>Only its fault differs now</Button>
          </div>
        </>
      )}
      <CodeArea
        label={`${path}, with the fault`}
        rows={Math.min(MOST_ROWS, text.split("\n").length + 1)}
        value={text}
        onChange={({ target }) => onChange({ text: target.value, base: isBehind ? base : right })}
      />
      <Differences right={right} text={text} />
      <Button look={isBehind ? undefined : "primary"} onClick={onClose}>
        Done
      </Button>
    </Modal>
  );
}
