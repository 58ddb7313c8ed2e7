import { atom } from "jotai/vanilla";
import type { ReactNode } from "react";
import { UserError } from "../../../base/errors";
import type { Result } from "../../../base/results";
import { requireValid } from "../../../paths/run/validity";
import { type ProjectFile, withFile } from "../../../project/project";
import { emptySubject } from "../../../races/backends/backend";
import { backendOf } from "../../../races/backends/backends";
import { classesOf, draftNet, draftSubject, type NetDraft } from "../../../races/llm/draft/draft";
import { draftPrompt } from "../../../races/llm/draft/prompt";
import { bindingDigest } from "../../../races/search/revision";
import { appAtom, useApp, useValue } from "../../kit/app";
import { atomPer } from "../../kit/atoms";
import { Button } from "../../kit/controls/Button";
import { Select } from "../../kit/controls/Select";
import { addDocuments, netIdAtom } from "../../nets/state/documents";
import { runJob } from "../../workspace/jobs";
import { startPython } from "../../workspace/python";
import { TextEditor } from "../../workspace/TextEditor";
import { openCountAtom } from "../../workspace/workspace";
import { Invitation } from "../Invitation";
import { backendAtom, bindingAtom, subjectFileAtom } from "../state/setup";
import { Attempts } from "./Attempts";
import { type Conversation, followConversation } from "./conversations";
import { isDraftingAtom } from "./views";

/** By net: the class as it was edited here, and the one chosen. The net's own subject stays as it is. */
const editsAtom = atomPer<Record<string, { file?: ProjectFile; className?: string }>>(
  openCountAtom,
  () => ({}),
);
const conversationsAtom = atomPer<Result<Conversation<NetDraft>>[]>(openCountAtom, () => []);

/** The class in the pane. A net has one conversation of drafts, so that its replies outlast any edit of the class. */
export const draftAtom = atom((get) => {
  const id = get(netIdAtom);
  const edits = get(editsAtom)[id];
  // A draft is tried out in the sandbox, so only a subject that runs there can start one.
  const own = get(backendAtom).isSandboxed ? get(subjectFileAtom) : undefined;
  const file = edits?.file ?? own ?? emptySubject(backendOf());
  const classes = classesOf(get(appAtom).parse, file.text);
  const className = classes.find((each) => each === edits?.className) ?? classes[0] ?? "";
  const subject = draftSubject(
    withFile(own ? get(bindingAtom).files : [], file.path, file.text),
    file,
    className,
  );
  const firstPrompt = className && draftPrompt(subject);
  const inputs = `${className} ${bindingDigest({ adapter: "", files: subject.files })}`;
  return { id, edits, file, classes, subject, slot: { conversationsAtom, subject: id, inputs, firstPrompt } };
});

function Review({ net, adapter, problem, files }: NetDraft & { files: ProjectFile[] }): ReactNode {
  const app = useApp();
  if (!net) return null;
  const open = (): void =>
    addDocuments(app, [{ text: net, races: { adapter: adapter || undefined, files } }]);
  return (
    <section className="stack" aria-label="Draft">
      <div className="race-actions">
        <Button look={problem ? undefined : "primary"} onClick={open}>
          {problem ? "Open it anyway, to mend it" : "Open as a new net"}
        </Button>
        Read it first: only you can say whether this is what the class should do.
      </div>
      <div className="exchange-sides">
        <pre>{net}</pre>
        {adapter && <pre>{adapter}</pre>}
      </div>
    </section>
  );
}

export default function DraftPane(): ReactNode {
  const app = useApp();
  const { id, edits, file, classes, subject, slot } = useValue(draftAtom);
  const { className, files } = subject;
  const hasConversation = useValue(conversationsAtom).some((each) => each.subject === id);
  const edit = (change: typeof edits) => app.update(editsAtom, { [id]: { ...edits, ...change } });
  const draft = (replies?: string[]) =>
    runJob(app, { owner: "races", status: "Checking the class" }, async (signal) => {
      startPython(app).catch(() => {});
      await requireValid(app.sandbox, `${subject.module}.py`, subject.text, signal);
      if (!className) throw new UserError(`${file.path} has no class with a method.`);
      await followConversation(app, slot, replies, signal, (asking) =>
        draftNet(app.sandbox, subject, asking),
      );
    });
  const back = { label: "Back to the adapter", onClick: () => app.set(isDraftingAtom, false) };
  return (
    <div className="race-columns">
      <section className="pane" aria-label="Class">
        <div className="net-subbar">
          <h2>{file.path}</h2>
          {classes.length > 1 && (
            <Select
              aria-label="Class to describe"
              value={className}
              options={[...new Set(classes)]}
              onChange={(className) => edit({ className })}
            />
          )}
        </div>
        <TextEditor
          id={`net ${id} class to draft`}
          name="the class"
          language="python"
          label="Class"
          text={file.text}
          placeholder="Paste the class here, with its imports."
          write={(text) => edit({ file: { ...file, text } })}
        />
      </section>
      {className || hasConversation ? (
        <Attempts label={`Net of ${className || file.path}`} slot={slot} onStart={draft} back={back}>
          {(attempt) => <Review {...attempt} files={files} />}
        </Attempts>
      ) : (
        <Invitation title="Paste a class" action={back.label} onClick={back.onClick}>
          An LLM then drafts its net and its adapter. You read them before they open, as a new net.
        </Invitation>
      )}
    </div>
  );
}
