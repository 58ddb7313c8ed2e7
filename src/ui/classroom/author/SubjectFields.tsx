import { type ReactNode, useMemo } from "react";
import { starterFor } from "../../../classroom/exercise";
import { isBareGraph, sourceOf } from "../../../classroom/subject";
import { findFunction } from "../../../paths/syntax/functions";
import type { Task } from "../../../workspace/exercise-schema";
import { useApp } from "../../kit/app";
import { chooseFunction } from "../../workspace/workspace";
import { changeTask } from "./authoring";

/** The task's function is chosen here and not by the cursor, which an author moves all the time. */
export function SubjectFields({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const text = isBareGraph(task) ? "" : sourceOf(task);
  const functions = useMemo(() => app.parse(text).functions, [text]);
  const chosen = findFunction(functions, task.function)?.name;
  if (isBareGraph(task)) return null;
  const choose = (name: string): void => {
    const isUntouched = task.starter === starterFor(task.files, task.source, task.function);
    changeTask(app, {
      function: name,
      starter: isUntouched ? starterFor(task.files, task.source, name) : task.starter,
    });
    chooseFunction(app, name);
  };
  return (
    <>
      <label className="field">
        The goals are about
        <select value={chosen ?? ""} onChange={({ target }) => choose(target.value)}>
          {!chosen && <option value="">Choose a function</option>}
          {functions.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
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
