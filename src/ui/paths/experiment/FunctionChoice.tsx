import { type ReactNode, useMemo, useState } from "react";
import { baseName } from "../../../base/file-paths";
import type { ExperimentSubject } from "../../../llm/records";
import { isSameSubject } from "../../../paths/experiment/plan";
import { useApp, useValue } from "../../kit/app";
import { Check } from "../../kit/controls/Check";
import { Select } from "../../kit/controls/Select";
import { workspaceAtom } from "../../workspace/workspace";

const isSource = (path: string): boolean => path.endsWith(".py") && !/^(test_|conftest)/.test(baseName(path));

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
  const others = files.map(({ path }) => path).filter((path) => isSource(path) && !shown.includes(path));
  const choiceOf = (subject: ExperimentSubject): ReactNode => {
    const rest = chosen.filter((each) => !isSameSubject(each, subject));
    const change = (isOn: boolean): void => onChange(isOn ? [...rest, subject] : rest);
    return (
      <Check key={subject.function} isOn={rest.length < chosen.length} onChange={change}>
        <code>{subject.function}</code>
      </Check>
    );
  };
  return (
    <fieldset>
      <legend>Functions</legend>
      <div className="function-choice">
        {groups.map(({ file, functions }) => (
          <div key={file}>
            <small>{file}</small>
            {functions.map(({ name }) => choiceOf({ file, function: name }))}
          </div>
        ))}
      </div>
      {others.length > 0 && (
        <Select
          aria-label="Add a file"
          options={others}
          value=""
          onChange={(path) => setShown([...shown, path])}
        >
          <option value="">From another file…</option>
        </Select>
      )}
    </fieldset>
  );
}
