import { type ReactNode, useMemo } from "react";
import type { Task } from "../../../classroom/schema";
import { isBareGraph, sourceOf, withCode } from "../../../classroom/task";
import { findFunction } from "../../../paths/syntax/functions";
import { useApp } from "../../kit/app";
import { chooseFunction } from "../../workspace/workspace";
import { Select } from "../controls";
import { changeTask } from "./authoring";

/** The task's function is chosen here and not by the cursor, which an author moves all the time. */
export function CodeFields({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const text = isBareGraph(task) ? "" : sourceOf(task);
  const functions = useMemo(() => app.parse(text).functions, [text]);
  const chosen = findFunction(functions, task.function)?.name;
  if (isBareGraph(task)) return null;
  const options = functions.map(({ name }) => ({ value: name, text: name }));
  const choose = (name: string): void => {
    changeTask(app, withCode(task, { function: name }));
    chooseFunction(app, name);
  };
  return (
    <>
      <Select
        label="The goals are about"
        value={chosen ?? ""}
        options={chosen ? options : [{ value: "", text: "Choose a function" }, ...options]}
        onChange={choose}
      />
      <label className="field">
        The test file that they start with
        <textarea
          className="code"
          rows={4}
          wrap="off"
          spellCheck={false}
          value={task.starter}
          onChange={({ target }) => changeTask(app, { starter: target.value })}
        />
      </label>
    </>
  );
}
