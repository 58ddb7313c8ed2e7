import { type ReactNode, useMemo, useState } from "react";
import { baseName } from "../../../base/file-paths";
import type { ExperimentSubject } from "../../../llm/records";
import { isSameSubject } from "../../../paths/experiment/plan";
import { useApp, useValue } from "../../kit/app";
import { Check } from "../../kit/controls/Check";
import { workspaceAtom } from "../../workspace/workspace";

/** A project can have hundreds of files, so only the open one and those of the experiment are read at first. */
export function FunctionChoice({
  chosen,
  onChange,
}: {
  chosen: ExperimentSubject[];
  onChange: (chosen: ExperimentSubject[]) => void;
}): ReactNode {
  const app = useApp();
  const { files, source } = useValue(workspaceAtom);
  const [shown, setShown] = useState(() => [...new Set([source, ...chosen.map(({ file }) => file)])]);
  const sources = files.filter(
    ({ path }) => path.endsWith(".py") && !/^(test_|conftest)/.test(baseName(path)),
  );
  const groups = useMemo(
    () =>
      files
        .filter(({ path }) => path.endsWith(".py") && shown.includes(path))
        .map(({ path, text }) => ({
          file: path,
          functions: app.parse(text).functions.filter(({ nested }) => !nested),
        })),
    [files, shown],
  );
  const others = sources.filter(({ path }) => !shown.includes(path));
  return (
    <fieldset>
      <legend>Functions</legend>
      <div className="function-choice">
        {groups.map(({ file, functions }) => (
          <div key={file}>
            <small>{file}</small>
            {functions.map(({ name }) => {
              const subject = { file, function: name };
              return (
                <Check
                  key={name}
                  isOn={chosen.some((each) => isSameSubject(each, subject))}
                  onChange={(isOn) =>
                    onChange([
                      ...chosen.filter((each) => !isSameSubject(each, subject)),
                      ...(isOn ? [subject] : []),
                    ])
                  }
                >
                  <code>{name}</code>
                </Check>
              );
            })}
          </div>
        ))}
      </div>
      {others.length > 0 && (
        <select
          aria-label="Add a file"
          value=""
          onChange={({ target }) => setShown([...shown, target.value])}
        >
          <option value="">From another file…</option>
          {others.map(({ path }) => (
            <option key={path}>{path}</option>
          ))}
        </select>
      )}
    </fieldset>
  );
}
