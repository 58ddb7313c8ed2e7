import { atom } from "jotai/vanilla";
import { type ReactNode, useMemo } from "react";
import { requireValid } from "../../../paths/run/source";
import type { ProjectFile } from "../../../project/project";
import { withFile } from "../../../project/project";
import { classesOf, type Draft, draftNet, draftSubject } from "../../../races/llm/draft/draft";
import { type DraftSubject, draftPrompt } from "../../../races/llm/draft/prompt";
import { type App, useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { addDocuments } from "../../nets/state/documents";
import { runJob } from "../../workspace/jobs";
import { startPython } from "../../workspace/python";
import { BindingEditor } from "../binding/BindingEditor";
import { FIRST_MODULE, subjectFile } from "../binding/modules";
import { setupAtom } from "../state/setup";
import { Attempts } from "./Attempts";
import { followThread, type Thread } from "./threads";

interface Drafting {
  /** The class as it was edited here, for the net that was open. That net's own subject stays as it is. */
  edited?: { id: string; file: ProjectFile };
  className?: string;
  /** By first prompt. */
  threads: Record<string, Thread<Draft>>;
}

const draftingAtom = atom<Drafting>({ threads: {} });

function draft(app: App, files: ProjectFile[], subject: DraftSubject, replies?: string[]): Promise<void> {
  const prompt = draftPrompt(subject);
  return runJob(app, { owner: "races", status: "Checking the class" }, async (signal) => {
    startPython(app).catch(() => {});
    await requireValid(app.sandbox, `${subject.module}.py`, subject.text, signal);
    await followThread<Draft>(
      app,
      replies,
      signal,
      (asking) => draftNet(app.sandbox, files, subject, asking),
      (thread) => app.update(draftingAtom, ({ threads }) => ({ threads: { ...threads, [prompt]: thread } })),
    );
  });
}

function Review({
  draft: { net, adapter, problem },
  files,
}: {
  draft: Draft;
  files: ProjectFile[];
}): ReactNode {
  const app = useApp();
  if (!net) return null;
  const open = (): void =>
    addDocuments(app, [{ text: net, races: { adapter: adapter || undefined, files } }]);
  return (
    <section className="stack" aria-label="Draft">
      <div className="race-actions">
        <button type="button" className={problem ? "button" : "button primary"} onClick={open}>
          {problem ? "Open it anyway, to mend it" : "Open as a new net"}
        </button>
        Read it first: only you can say whether this is what the class should do.
      </div>
      <div className="exchange-sides">
        <pre>{net}</pre>
        {adapter && <pre>{adapter}</pre>}
      </div>
    </section>
  );
}

export function DraftPane({ onClose }: { onClose: () => void }): ReactNode {
  const app = useApp();
  const { id, binding, language } = useValue(setupAtom);
  const { edited, className: wanted, threads } = useValue(draftingAtom);
  const own = language === "python" ? subjectFile(binding) : undefined;
  const file = edited?.id === id ? edited.file : (own ?? FIRST_MODULE);
  const classes = useMemo(() => classesOf(app.parse, file.text), [file.text]);
  const className = classes.find((each) => each === wanted) ?? classes[0];
  const files = withFile(own ? binding.files : [], file.path, file.text);
  const subject = className ? draftSubject(files, file, className) : undefined;
  const prompt = subject ? draftPrompt(subject) : "";
  const thread = threads[prompt];
  const back = { label: "Back to the adapter", onClick: onClose };
  return (
    <div className="race-columns">
      <section className="pane" aria-label="Class">
        <div className="net-subbar">
          <h2>{file.path}</h2>
          {classes.length > 1 && (
            <select
              aria-label="Class to describe"
              value={className}
              onChange={({ target }) => app.update(draftingAtom, { className: target.value })}
            >
              {[...new Set(classes)].map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          )}
        </div>
        <BindingEditor
          key={id}
          label="Class"
          text={file.text}
          placeholder="Paste the class here, with its imports."
          onChange={(text) => app.update(draftingAtom, { edited: { id, file: { ...file, text } } })}
        />
      </section>
      {subject ? (
        <Attempts
          label={`Net of ${className}`}
          prompt={prompt}
          exchanges={thread?.exchanges}
          onStart={(replies) => draft(app, files, subject, replies)}
          back={back}
        >
          {thread?.attempt && <Review draft={thread.attempt} files={files} />}
        </Attempts>
      ) : (
        <div className="race-invitation race-attempts">
          <Empty title="Paste a class">
            An LLM then drafts its net and its adapter. You read them before they open, as a new net.
          </Empty>
          <button type="button" className="button" onClick={onClose}>
            {back.label}
          </button>
        </div>
      )}
    </div>
  );
}
