import { FileUp } from "lucide-react";
import type { ReactNode } from "react";
import type { ProjectFile } from "../../../project/project";
import type { Dropped } from "../../../project/text-file";
import { useApp, useValue } from "../../kit/app";
import { Empty } from "../../kit/controls/Empty";
import { IconButton } from "../../kit/controls/IconButton";
import type { Decoration } from "../../kit/editor/monaco";
import { LOCKED, useNetRules } from "../../nets/state/rules";
import { chooseFiles } from "../../workspace/incoming";
import { LanguageSelect } from "../rust/LanguageSelect";
import { setupAtom } from "../state/setup";
import { BindingEditor } from "./BindingEditor";
import { writeAdapter, writeModule } from "./modules";

const WORDS = {
  python: { name: "Python", unit: "class" },
  rust: { name: "Rust", unit: "type" },
};

interface AdapterPaneProps {
  onWrite: () => void;
  /** More for its bar. */
  buttons?: ReactNode;
  /** Below the editor. */
  children?: ReactNode;
}

export function AdapterPane({ onWrite, buttons, children }: AdapterPaneProps): ReactNode {
  const app = useApp();
  const [id, language] = [
    useValue(setupAtom, (setup) => setup.id),
    useValue(setupAtom, (setup) => setup.language),
  ];
  const adapter = useValue(setupAtom, ({ races }) => races.adapter);
  const { isLocked } = useNetRules();
  return (
    <section className="pane" aria-label="Adapter">
      <div className="net-subbar">
        <h2>Adapter</h2>
        <LanguageSelect />
        <span className="spacer" />
        {adapter !== undefined && !isLocked && (
          <button type="button" className="button quiet" onClick={onWrite}>
            Write afresh
          </button>
        )}
        {buttons}
      </div>
      {adapter === undefined ? (
        <div className="race-invitation fill">
          <Empty title="There is no adapter yet">
            Paste or open your {WORDS[language].unit} as the subject first. The starting adapter then calls
            its methods, one for each of the net's calls.
          </Empty>
          <button type="button" className="button" onClick={onWrite}>
            Write a starting adapter
          </button>
        </div>
      ) : (
        <>
          <BindingEditor
            key={id}
            label="Adapter"
            language={language}
            text={adapter}
            lock={LOCKED}
            onChange={isLocked ? undefined : (adapter) => writeAdapter(app, adapter)}
          />
          {children}
        </>
      )}
    </section>
  );
}

interface SubjectPaneProps {
  /** Nothing if the subject is a library's. */
  file: ProjectFile | undefined;
  /** The library's module, if the adapter names one. */
  library: string | undefined;
  decorations?: Decoration[];
  onChoose: (path: string | undefined) => void;
  onOpen: (chosen: Promise<Dropped[]>) => void;
  /** In place of the editor, when there is no file. */
  children: ReactNode;
}

export function SubjectPane({
  file,
  library,
  decorations,
  onChoose,
  onOpen,
  children,
}: SubjectPaneProps): ReactNode {
  const app = useApp();
  const { id, binding, language } = useValue(setupAtom);
  const { isLocked } = useNetRules();
  const { name, unit } = WORDS[language];
  const paths = [...new Set([...binding.files, ...(file ? [file] : [])].map(({ path }) => path))];
  return (
    <section className="pane" aria-label="Subject">
      <div className="net-subbar">
        <h2>Subject</h2>
        <select
          aria-label="Subject's module"
          value={file?.path ?? ""}
          disabled={isLocked}
          onChange={({ target }) => onChoose(target.value || undefined)}
        >
          {library && <option value="">{library}</option>}
          {paths.map((path) => (
            <option key={path}>{path}</option>
          ))}
        </select>
        <span className="spacer" />
        <IconButton
          label={`Open a ${name} file as the subject`}
          disabled={isLocked}
          onClick={() => chooseFiles(false, onOpen)}
        >
          <FileUp />
        </IconButton>
      </div>
      {file ? (
        <BindingEditor
          key={`${id} ${file.path}`}
          label="Subject"
          language={language}
          text={file.text}
          placeholder={`Paste the ${unit} to test here, or open its file.`}
          lock={LOCKED}
          onChange={isLocked ? undefined : (text) => writeModule(app, file.path, text)}
          decorations={decorations}
        />
      ) : (
        <div className="race-invitation fill">{children}</div>
      )}
    </section>
  );
}
