import { FileUp } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { withFile } from "../../../project/project";
import { useApp, useValue } from "../../kit/app";
import { IconButton } from "../../kit/controls/Button";
import { Select } from "../../kit/controls/Select";
import { coverageDecorations } from "../../kit/editor/decorations";
import { LOCKED, useNetRules } from "../../nets/state/rules";
import { chooseFiles } from "../../workspace/incoming";
import { isBusyAtom } from "../../workspace/jobs";
import { TextEditor } from "../../workspace/TextEditor";
import { Invitation } from "../Invitation";
import { lineTraceAtom } from "../state/results";
import { bindingAtom, setupAtom, subjectFileAtom, updateRaces } from "../state/setup";
import { chooseSubject, copyInstalledSubject, openModules } from "./modules";

export function SubjectPane(): ReactNode {
  const app = useApp();
  const { id, backend, binding } = useValue(setupAtom);
  const file = useValue(subjectFileAtom);
  const traced = useValue(lineTraceAtom, (lines) => (lines?.subject.text === file?.text ? lines : undefined));
  const coverage = useMemo(() => traced && coverageDecorations(traced), [traced]);
  const isBusy = useValue(isBusyAtom);
  const { isLocked } = useNetRules();
  const library = backend.libraryOf(binding);
  const paths = new Set([...binding.files, ...(file ? [file] : [])].map(({ path }) => path));
  const write = (text: string) =>
    file && updateRaces(app, { files: withFile(app.get(bindingAtom).files, file.path, text) });
  return (
    <section className="pane" aria-label="Subject">
      <div className="net-subbar">
        <h2>Subject</h2>
        <Select
          aria-label="Subject's module"
          value={file?.path ?? ""}
          disabled={isLocked}
          options={[...(library ? [""] : []), ...paths]}
          labelOf={(path) => path || `${library?.label}`}
          onChange={(path) => chooseSubject(app, path || undefined)}
        />
        <span className="spacer" />
        <IconButton
          label={`Open a ${backend.syntax === "rust" ? "Rust" : "Python"} file as the subject`}
          disabled={isLocked}
          onClick={() => chooseFiles(false, (chosen) => openModules(app, chosen))}
        >
          <FileUp />
        </IconButton>
      </div>
      {file ? (
        <TextEditor
          id={`net ${id} subject ${file.path}`}
          name={file.path}
          label="Subject"
          language={backend.syntax}
          text={file.text}
          placeholder={`Paste the ${backend.unit} to test here, or open its file.`}
          hasGutter
          decorations={coverage}
          lock={isLocked ? LOCKED : undefined}
          write={isLocked ? undefined : write}
        />
      ) : (
        <Invitation
          title={`The subject is ${library?.title}`}
          action={backend.isSandboxed ? "Edit a copy" : undefined}
          disabled={isBusy || isLocked}
          onClick={() => copyInstalledSubject(app)}
        >
          {library?.advice}
        </Invitation>
      )}
    </section>
  );
}
