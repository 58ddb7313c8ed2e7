import { type ReactNode, useMemo, useState } from "react";
import { listed } from "../../../base/text/plurals";
import { filesOnOffer, pathsNeeded } from "../../../classroom/authoring/given-files";
import type { Exercise, Task } from "../../../classroom/schema";
import { isBareGraph, sourceOf, withCode } from "../../../classroom/task";
import { findFunction } from "../../../paths/syntax/functions";
import { useApp } from "../../kit/app";
import { Check } from "../../kit/controls/Check";
import { chooseFunction } from "../../workspace/workspace";
import { CodeArea, OptionSelect, Options } from "../controls";
import { changeExercise } from "../exercise-state";
import { changeTask } from "./authoring";

const MOST_NAMED = 8;

const RULES = [
  { field: "lockedSource", onCode: "Lock the source", onNet: "Lock the net, the adapter and the subject" },
  {
    field: "hideGenerators",
    onCode: "Hide the generators",
    onNet: "Hide Find races and the derived scenarios",
  },
  {
    field: "hideAnswers",
    onCode: "Hide the answers: paths, complexity and proofs",
    onNet: "Hide Analyse and the reachability graph",
  },
] as const;

/** The task's function is chosen here and not by the cursor, which an author moves all the time. */
function CodeFields({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const text = sourceOf(task);
  const functions = useMemo(() => app.parse(text).functions, [text]);
  const chosen = findFunction(functions, task.function)?.name;
  const options = functions.map(({ name }) => ({ value: name, text: name }));
  const choose = (name: string): void => {
    changeTask(app, withCode(task, { function: name }));
    chooseFunction(app, name);
  };
  return (
    <>
      <OptionSelect
        label="The goals are about"
        value={chosen ?? ""}
        options={chosen ? options : [{ value: "", text: "Choose a function" }, ...options]}
        onChange={choose}
      />
      <CodeArea
        label="The test file that they start with"
        rows={4}
        value={task.starter}
        onChange={({ target }) => changeTask(app, { starter: target.value })}
      />
    </>
  );
}

function GivenFiles({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const [isOpen, setOpen] = useState(false);
  // Following the imports of a large package at every key would slow the typing.
  const needed = isOpen ? pathsNeeded(app.parse, task) : new Set<string>();
  const paths = filesOnOffer(task).map(({ path }) => path);
  const given = paths.filter((path) => needed.has(path));
  const others = paths.filter((path) => !needed.has(path));
  if (paths.length < 2) return null;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The files that they get</summary>
      {isOpen && (
        <Options
          type="checkboxes"
          className="options bounded"
          legend={`The task needs ${listed(given, MOST_NAMED)}.${others.length > 0 ? " Tick any other that they should have." : ""}`}
          options={others.map((path) => ({ value: path, text: path, isCode: true }))}
          value={task.extraFiles ?? []}
          onChange={(extraFiles) => changeTask(app, { extraFiles })}
        />
      )}
    </details>
  );
}

export function WhatStudentsGet({ exercise, task }: { exercise: Exercise; task: Task }): ReactNode {
  const app = useApp();
  return (
    <>
      <h3>What students get</h3>
      {!task.net && !isBareGraph(task) && <CodeFields task={task} />}
      {!task.net && <GivenFiles task={task} />}
      {RULES.filter(({ field }) => !task.mode || (task.mode === "code" && field !== "lockedSource")).map(
        ({ field, onCode, onNet }) => (
          <Check key={field} isOn={task[field]} onChange={(isOn) => changeTask(app, { [field]: isOn })}>
            {task.net ? onNet : onCode}
          </Check>
        ),
      )}
      <details open={Boolean(task.constants)}>
        <summary>Constants that vary by student id</summary>
        <CodeArea
          label="A line for each. In texts and goals, {LIMIT} stands for its value."
          rows={2}
          placeholder="LIMIT = 40 | 45 | 50"
          value={task.constants ?? ""}
          onChange={({ target }) => changeTask(app, { constants: target.value })}
        />
      </details>
      <h3>The whole exercise</h3>
      <Check
        isOn={exercise.isPractice === true}
        onChange={(isOn) => changeExercise(app, (now) => ({ ...now, isPractice: isOn || undefined }))}
      >
        For practice: their page checks every answer, so the link holds the answers
      </Check>
    </>
  );
}
