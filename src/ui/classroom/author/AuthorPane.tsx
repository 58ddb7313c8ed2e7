import { ArrowLeft, ArrowRight, ClipboardCheck, ListChecks, Plus, Square, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { currentTask, testsPathOfTask } from "../../../classroom/exercise";
import { isSound } from "../../../classroom/review";
import { isBareGraph } from "../../../classroom/subject";
import { canBeSource } from "../../../classroom/task-source";
import type { Exercise, Task } from "../../../workspace/exercise-schema";
import { useApp, useValue } from "../../kit/app";
import { Field } from "../../kit/controls/Field";
import { IconButton } from "../../kit/controls/IconButton";
import { Markdown } from "../../kit/controls/Markdown";
import { Menu, MenuItem } from "../../kit/controls/Menu";
import { Warning } from "../../kit/controls/Warning";
import { gradingOpenAtom } from "../../workspace/display";
import { isBusyAtom, stop } from "../../workspace/jobs";
import { undoable } from "../../workspace/undo";
import { workspaceAtom } from "../../workspace/workspace";
import { changeExercise } from "../exercise-state";
import { TaskTabs } from "../TaskTabs";
import {
  addAnotherTask,
  authoringAtom,
  changeTask,
  checkAndShare,
  moveTask,
  removeTask,
  reviewBasis,
  showTaskSource,
} from "./authoring";
import { followFileOnShow, takeFileOnShow } from "./following";
import { GivenFiles } from "./GivenFiles";
import { Goals } from "./Goals";
import { PublishDialog } from "./PublishDialog";
import { StudentRules } from "./StudentRules";
import { SubjectFields } from "./SubjectFields";

function TaskText({ task }: { task: Task }): ReactNode {
  const app = useApp();
  const [isPreview, setPreview] = useState(false);
  return (
    <div className="field">
      <div className="goal-title">
        <label htmlFor="task-text">What to do, in Markdown</label>
        <button
          type="button"
          className="button quiet"
          aria-pressed={isPreview}
          onClick={() => setPreview(!isPreview)}
        >
          Preview
        </button>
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
          <IconButton
            label={`Remove hint ${index + 1}`}
            onClick={() =>
              undoable(app, `Removed hint ${index + 1}.`, () =>
                changeTask(app, { hints: hints.toSpliced(index, 1) }),
              )
            }
          >
            <Trash2 />
          </IconButton>
        </div>
      ))}
      <button type="button" className="button" onClick={() => changeTask(app, { hints: [...hints, ""] })}>
        <Plus /> Add a hint
      </button>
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

function whatStudentsGet(task: Task): string {
  if (task.net)
    return "Students get the net on the right, with any adapter and subject. Your runs and scenarios stay with you.";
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
      <button type="button" className="text-link" onClick={() => showTaskSource(app)}>
        Show it
      </button>{" "}
      {canBeSource(app.parse, { files: task.files, source: shown }) && (
        <button type="button" className="text-link" onClick={() => takeFileOnShow(app)}>
          Make it about {shown}
        </button>
      )}
    </Warning>
  );
}

export function AuthorPane({ exercise }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  app.start(followFileOnShow);
  const { reviews, published } = useValue(authoringAtom);
  const isBusy = useValue(isBusyAtom);
  const task = currentTask(exercise);
  const isChecked = (each: Task): boolean => {
    const review = reviews.get(each.id);
    return review?.basis === reviewBasis(exercise, each) && isSound(review);
  };
  return (
    <>
      <div className="pane-bar field">
        <input
          aria-label="Title of the exercise"
          placeholder="Title of the exercise"
          value={exercise.title}
          onChange={({ target }) => changeExercise(app, (current) => ({ ...current, title: target.value }))}
        />
      </div>
      <TaskTabs exercise={exercise} isDone={isChecked}>
        <TaskOrder exercise={exercise} />
      </TaskTabs>
      <div key={task.id} className="scroll exercise-body">
        <p className="aside">{whatStudentsGet(task)}</p>
        <OtherFile task={task} />
        <Field
          label="Title of the task"
          value={task.title}
          onChange={(title) => changeTask(app, { title })}
        />
        <TaskText task={task} />
        <Goals exercise={exercise} task={task} />
        <Hints task={task} />
        <h3>What students get</h3>
        {!task.net && <SubjectFields task={task} />}
        {!task.net && <GivenFiles task={task} />}
        <StudentRules task={task} />
      </div>
      <div className="exercise-actions">
        <button
          type="button"
          className={`button ${isBusy ? "" : "primary"}`}
          onClick={isBusy ? () => stop(app) : () => checkAndShare(app)}
        >
          {isBusy ? <Square /> : <ListChecks />} {isBusy ? "Stop working" : "Check and share"}
        </button>
        <span className="spacer" />
        <button
          type="button"
          className="button"
          onClick={() => app.update(gradingOpenAtom, { isOpen: true })}
        >
          <ClipboardCheck /> Grade
        </button>
      </div>
      {published && (
        <PublishDialog
          exercise={published}
          onClose={() => app.update(authoringAtom, { published: undefined })}
        />
      )}
    </>
  );
}
