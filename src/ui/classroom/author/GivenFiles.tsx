import { type ReactNode, useState } from "react";
import { filesOnOffer, pathsNeeded } from "../../../classroom/authoring/given-files";
import type { Task } from "../../../classroom/schema";
import { listed } from "../../../classroom/wording";
import { useApp } from "../../kit/app";
import { Check, toggled } from "../../kit/controls/Check";
import { changeTask } from "./authoring";

const MOST_NAMED = 8;

export function GivenFiles({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const [isOpen, setOpen] = useState(false);
  const extra = task.extraFiles ?? [];
  // Following the imports of a large package at every key would slow the typing.
  const needed = isOpen ? pathsNeeded(app.parse, task) : new Set<string>();
  const paths = filesOnOffer(task).map(({ path }) => path);
  const others = paths.filter((path) => !needed.has(path));
  if (paths.length < 2) return null;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The files that they get</summary>
      {isOpen && (
        <fieldset className="options bounded">
          <legend>
            The task needs{" "}
            {listed(
              paths.filter((path) => needed.has(path)),
              MOST_NAMED,
            )}
            .{others.length > 0 && " Tick any other that they should have."}
          </legend>
          {others.map((path) => (
            <Check
              key={path}
              isOn={extra.includes(path)}
              onChange={(isOn) => changeTask(app, { extraFiles: toggled(extra, path, isOn) })}
            >
              {path}
            </Check>
          ))}
        </fieldset>
      )}
    </details>
  );
}
