import { FileUp } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Empty } from "../../controls/Empty";
import { IconButton } from "../../controls/IconButton";
import { chooseFiles } from "../../shell/transfer";
import { useJob } from "../../state/jobs";
import { NoModel } from "../NoModel";
import { coverageOf } from "../results/coverage";
import { useWatched } from "../state/seen";
import { updateRaces, useSetup } from "../state/setup";
import {
  chooseSubject,
  copyInstalledSubject,
  installedModule,
  openModules,
  subjectFile,
  writeModule,
  writeStartingAdapter,
} from "./modules";
import { PythonEditor } from "./PythonEditor";

function AdapterPane(): ReactNode {
  const id = useSetup((setup) => setup.id);
  const adapter = useSetup(({ races }) => races.adapter);
  return (
    <section className="pane" aria-label="Adapter">
      <div className="net-subbar">
        <h2>Adapter</h2>
        <span className="aside">It performs each call, and says what came back.</span>
        <span className="spacer" />
        {adapter !== undefined && (
          <button type="button" className="button quiet" onClick={writeStartingAdapter}>
            Write afresh
          </button>
        )}
      </div>
      {adapter === undefined ? (
        <div className="race-invitation fill">
          <Empty title="There is no adapter yet">
            Paste or open your class as the subject first. The starting adapter then calls its methods, one
            for each of the net's calls.
          </Empty>
          <button type="button" className="button" onClick={writeStartingAdapter}>
            Write a starting adapter
          </button>
        </div>
      ) : (
        <PythonEditor
          key={id}
          label="Adapter"
          text={adapter}
          onChange={(adapter) => updateRaces({ adapter })}
        />
      )}
    </section>
  );
}

function SubjectPane(): ReactNode {
  const { id, binding } = useSetup();
  const isBusy = useJob(({ status }) => status !== undefined);
  const watched = useWatched();
  const file = subjectFile(binding);
  const coverage = useMemo(
    () => (watched && watched.subject.text === file?.text ? coverageOf(watched) : []),
    [watched, file],
  );
  const module = installedModule(binding);
  const paths = [...new Set([...binding.files.map(({ path }) => path), ...(file ? [file.path] : [])])];
  return (
    <section className="pane" aria-label="Subject">
      <div className="net-subbar">
        <h2>Subject</h2>
        <select
          aria-label="Subject's module"
          value={file?.path ?? ""}
          onChange={({ target }) => chooseSubject(target.value || undefined)}
        >
          {module && <option value="">{module}, as installed</option>}
          {paths.map((path) => (
            <option key={path}>{path}</option>
          ))}
        </select>
        <span className="spacer" />
        <IconButton label="Open a Python file as the subject" onClick={() => chooseFiles(false, openModules)}>
          <FileUp />
        </IconButton>
      </div>
      {file ? (
        <PythonEditor
          key={`${id} ${file.path}`}
          label="Subject"
          text={file.text}
          placeholder="Paste the class to test here, or open its file."
          onChange={(text) => writeModule(file.path, text)}
          decorations={coverage}
        />
      ) : (
        <div className="race-invitation fill">
          <Empty title={`The subject is Python's own ${module}`}>
            To try a change to it, edit a copy. Or open a file whose class of the same name stands in for it.
          </Empty>
          <button type="button" className="button" disabled={isBusy} onClick={copyInstalledSubject}>
            Edit a copy
          </button>
        </div>
      )}
    </section>
  );
}

export function AdapterTab(): ReactNode {
  const isInUse = useSetup(({ model, races }) => model !== undefined || races.adapter !== undefined);
  if (!isInUse) return <NoModel />;
  return (
    <div className="race-columns">
      <AdapterPane />
      <SubjectPane />
    </div>
  );
}
