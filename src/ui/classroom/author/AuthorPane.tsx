import { ArrowLeft, ArrowRight, ClipboardCheck, ListChecks, Plus, Square, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { canBeSource } from "../../../classroom/authoring/task-source";
import { currentTask, type Exercise, type Task } from "../../../classroom/schema";
import { isBareGraph, testsPathOfTask } from "../../../classroom/task";
import { useApp, useValue } from "../../kit/app";
import { Button, IconButton, TextLink } from "../../kit/controls/Button";
import { Field } from "../../kit/controls/Field";
import { Markdown } from "../../kit/controls/Markdown";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { Warning } from "../../kit/controls/Warning";
import { FillButton } from "../../kit/panes/FillButton";
import { isGradingAtom } from "../../workspace/display";
import { isBusyAtom, stop } from "../../workspace/jobs";
import { workspaceAtom } from "../../workspace/workspace";
import { RemoveButton } from "../controls";
import { changeExercise } from "../exercise-state";
import { TaskTabs } from "../TaskTabs";
import {
  addAnotherTask,
  changeTask,
  checkAndShare,
  isChecked,
  moveTask,
  publishedAtom,
  removeTask,
  reviewsAtom,
  showTaskSource,
} from "./authoring";
import { takeFileOnShow } from "./follow-source";
import { Goals } from "./Goals";
import { ModeFields } from "./ModeFields";
import { PublishDialog } from "./PublishDialog";
import { WhatStudentsGet } from "./WhatStudentsGet";

function TaskText({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const [isPreview, setPreview] = useState(false);
  return (
    <div className="field">
      <div className="goal-title">
        <label htmlFor="task-text">What to do, in Markdown</label>
        <Button look="quiet" aria-pressed={isPreview} onClick={() => setPreview(!isPreview)}>
          Preview
        </Button>
      </div>
      {isPreview ? (
        <Markdown text={task.text} />
      ) : (
        <textarea
          id="task-text"
          rows={6}
          value={task.text}
          onChange={({ target }) => changeTask(app, { text: target.value })}
        />
      )}
    </div>
  );
}

function Hints({ task: { hints } }: { task: Task }): ReactNode {
  const app = useApp();
  return (
    <>
      <h3>Hints</h3>
      {hints.map((hint, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: its text changes as it is typed
        <div key={index} className="goal-title">
          <textarea
            aria-label={`Hint ${index + 1}`}
            rows={2}
            value={hint}
            onChange={({ target }) => changeTask(app, { hints: hints.with(index, target.value) })}
          />
          <RemoveButton
            label={`Remove hint ${index + 1}`}
            what={`hint ${index + 1}`}
            onRemove={() => changeTask(app, { hints: hints.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Button onClick={() => changeTask(app, { hints: [...hints, ""] })}>
        <Plus /> Add a hint
      </Button>
    </>
  );
}

function TaskOrder({ exercise: { tasks, current } }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  return (
    <>
      <Menu
        trigger={
          <IconButton label="Add a task">
            <Plus />
          </IconButton>
        }
      >
        <MenuItem label="On code" onSelect={() => addAnotherTask(app, undefined)} />
        <MenuItem label="On a net" onSelect={() => addAnotherTask(app, "nets")} />
      </Menu>
      <span className="spacer" />
      {tasks.length > 1 && (
        <>
          <IconButton
            label="Move this task earlier"
            disabled={current === 0}
            onClick={() => moveTask(app, -1)}
          >
            <ArrowLeft />
          </IconButton>
          <IconButton
            label="Move this task later"
            disabled={current === tasks.length - 1}
            onClick={() => moveTask(app, 1)}
          >
            <ArrowRight />
          </IconButton>
          <IconButton label="Remove this task" onClick={() => removeTask(app)}>
            <Trash2 />
          </IconButton>
        </>
      )}
    </>
  );
}

function summaryOf(task: Task): string {
  if (task.net)
    return "Students get the net on the right, with any adapter and subject. Your runs and scenarios stay with you.";
  if (task.mode === "code")
    return `${task.source} is your model solution, and ${testsPathOfTask(task)} has your tests. Students get neither.`;
  if (task.mode)
    return `Students get the signatures and docstrings of ${task.source}. ${testsPathOfTask(task)} is your solution, which they do not get.`;
  const solution = isBareGraph(task)
    ? ""
    : ` ${testsPathOfTask(task)} is your solution, which they do not get.`;
  return `Students get ${task.source}${task.files.length > 1 ? ", with the files that it needs" : ""}.${solution}`;
}

function OtherFile({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const shown = useValue(workspaceAtom, (workspace) => workspace.source);
  if (task.net || shown === task.source) return null;
  return (
    <Warning>
      The task is about {task.source}, and not the file on show.{" "}
      <TextLink onClick={() => showTaskSource(app)}>Show it</TextLink>{" "}
      {canBeSource(app.parse, { files: task.files, source: shown }) && (
        <TextLink onClick={() => takeFileOnShow(app)}>Make it about {shown}</TextLink>
      )}
    </Warning>
  );
}

export function AuthorPane({ exercise }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  const [reviews, published] = [useValue(reviewsAtom), useValue(publishedAtom)];
  const isBusy = useValue(isBusyAtom);
  const task = currentTask(exercise);
  return (
    <>
      <div className="pane-bar field">
        <input
          aria-label="Title of the exercise"
          placeholder="Title of the exercise"
          value={exercise.title}
          onChange={({ target }) => changeExercise(app, (current) => ({ ...current, title: target.value }))}
        />
        <FillButton />
      </div>
      <TaskTabs exercise={exercise} isDone={(each) => isChecked(reviews, exercise, each)}>
        <TaskOrder exercise={exercise} />
      </TaskTabs>
      <div key={task.id} className="scroll exercise-body">
        <p className="aside">{summaryOf(task)}</p>
        <OtherFile task={task} />
        <Field
          label="Title of the task"
          value={task.title}
          onChange={(title) => changeTask(app, { title })}
        />
        <TaskText task={task} />
        {!task.net && !isBareGraph(task) && <ModeFields task={task} />}
        <Goals exercise={exercise} task={task} />
        <Hints task={task} />
        <WhatStudentsGet exercise={exercise} task={task} />
      </div>
      <div className="exercise-actions">
        <Button
          look={isBusy ? undefined : "primary"}
          onClick={isBusy ? () => stop(app) : () => checkAndShare(app)}
        >
          {isBusy ? <Square /> : <ListChecks />} {isBusy ? "Stop working" : "Check and share"}
        </Button>
        <span className="spacer" />
        <Button onClick={() => app.set(isGradingAtom, true)}>
          <ClipboardCheck /> Grade
        </Button>
      </div>
      {published && <PublishDialog exercise={published} onClose={() => app.set(publishedAtom, undefined)} />}
    </>
  );
}
