import { ArrowLeft, ArrowRight, ClipboardCheck, ListChecks, Plus, Square, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { currentTask } from "../../../classroom/exercise";
import { GOAL_NAMES, needsTests, newGoal } from "../../../classroom/goals";
import { isSound } from "../../../classroom/review";
import { isBareGraph } from "../../../classroom/subject";
import type { Exercise, Goal, Task } from "../../../workspace/exercise-schema";
import { Check } from "../../controls/Check";
import { Field } from "../../controls/Field";
import { IconButton } from "../../controls/IconButton";
import { Markdown } from "../../controls/Markdown";
import { Menu, MenuItem } from "../../controls/Menu";
import { Warning } from "../../sharing/LinkPanel";
import { stop, useJob } from "../../state/jobs";
import { useGradingOpen } from "../../state/room";
import { changeExercise, useSubject } from "../exercise-state";
import { TaskTabs } from "../TaskTabs";
import {
  addAnotherTask,
  changeTask,
  checkAndShare,
  moveTask,
  removeTask,
  reviewBasis,
  useAuthoring,
} from "./authoring";
import { GoalEditor } from "./GoalEditor";
import { PublishDialog } from "./PublishDialog";
import { SubjectFields } from "./SubjectFields";

function TaskText({ task }: { task: Task }): ReactNode {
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
          onChange={({ target }) => changeTask({ text: target.value })}
        />
      )}
    </div>
  );
}

function Goals({ exercise, task }: { exercise: Exercise; task: Task }): ReactNode {
  const subject = useSubject(task);
  const review = useAuthoring(({ reviews }) => reviews.get(task.id));
  const isStale = review?.basis !== reviewBasis(exercise, task);
  const isOffered = (kind: Goal["kind"]): boolean =>
    !(isBareGraph(task) && (needsTests({ kind }) || kind === "infeasible")) &&
    !(kind === "faults" && task.goals.some((goal) => goal.kind === kind));
  const add = (kind: Goal["kind"]): void => {
    // The list of paths and the complexity would be on show beside the question.
    const hideAnswers = task.hideAnswers || ["list", "tour", "complexity", "infeasible"].includes(kind);
    changeTask({ goals: [...task.goals, newGoal(kind, task.criterion)], hideAnswers });
  };
  const warnings = isStale ? [] : [review?.problem ?? [], review?.uncounted ?? []].flat();
  return (
    <>
      <h3>Goals</h3>
      {warnings.slice(0, 5).map((text) => (
        <Warning key={text}>{text}</Warning>
      ))}
      <ol className="goals" aria-label="Goals">
        {task.goals.map((goal) => (
          <GoalEditor
            key={goal.id}
            {...{ goal, task, subject, isStale }}
            review={review?.goals[review.goalIds.indexOf(goal.id)]}
          />
        ))}
      </ol>
      <Menu
        trigger={
          <button type="button" className="button">
            <Plus /> Add a goal
          </button>
        }
      >
        {(Object.keys(GOAL_NAMES) as Goal["kind"][]).filter(isOffered).map((kind) => (
          <MenuItem key={kind} label={GOAL_NAMES[kind]} onSelect={() => add(kind)} />
        ))}
      </Menu>
    </>
  );
}

function Hints({ task: { hints } }: { task: Task }): ReactNode {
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
            onChange={({ target }) => changeTask({ hints: hints.with(index, target.value) })}
          />
          <IconButton
            label={`Remove hint ${index + 1}`}
            onClick={() => changeTask({ hints: hints.toSpliced(index, 1) })}
          >
            <Trash2 />
          </IconButton>
        </div>
      ))}
      <button type="button" className="button" onClick={() => changeTask({ hints: [...hints, ""] })}>
        <Plus /> Add a hint
      </button>
    </>
  );
}

function TaskOrder({ exercise: { tasks, current } }: { exercise: Exercise }): ReactNode {
  return (
    <>
      <IconButton label="Add a task" onClick={addAnotherTask}>
        <Plus />
      </IconButton>
      <span className="spacer" />
      {tasks.length > 1 && (
        <>
          <IconButton label="Move this task earlier" disabled={current === 0} onClick={() => moveTask(-1)}>
            <ArrowLeft />
          </IconButton>
          <IconButton
            label="Move this task later"
            disabled={current === tasks.length - 1}
            onClick={() => moveTask(1)}
          >
            <ArrowRight />
          </IconButton>
          <IconButton label="Remove this task" onClick={removeTask}>
            <Trash2 />
          </IconButton>
        </>
      )}
    </>
  );
}

export function AuthorPane({ exercise }: { exercise: Exercise }): ReactNode {
  const { reviews, isPublishing } = useAuthoring();
  const isBusy = useJob(({ status }) => status !== undefined);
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
          onChange={({ target }) => changeExercise((current) => ({ ...current, title: target.value }))}
        />
      </div>
      <TaskTabs exercise={exercise} isDone={isChecked}>
        <TaskOrder exercise={exercise} />
      </TaskTabs>
      <div key={task.id} className="scroll exercise-body">
        <p className="aside">
          Students get the code on the right.
          {!isBareGraph(task) && " The tests there are your solution, which they do not get."}
        </p>
        <Field label="Title of the task" value={task.title} onChange={(title) => changeTask({ title })} />
        <TaskText task={task} />
        <Goals exercise={exercise} task={task} />
        <Hints task={task} />
        <h3>What students get</h3>
        <SubjectFields task={task} />
        <Check isOn={task.lockedSource} onChange={(lockedSource) => changeTask({ lockedSource })}>
          Lock the source
        </Check>
        <Check isOn={task.hideGenerators} onChange={(hideGenerators) => changeTask({ hideGenerators })}>
          Hide the generators
        </Check>
        <Check isOn={task.hideAnswers} onChange={(hideAnswers) => changeTask({ hideAnswers })}>
          Hide the answers: paths, complexity and proofs
        </Check>
      </div>
      <div className="exercise-actions">
        <button
          type="button"
          className={`button ${isBusy ? "" : "primary"}`}
          onClick={isBusy ? stop : checkAndShare}
        >
          {isBusy ? <Square /> : <ListChecks />} {isBusy ? "Stop working" : "Check and share"}
        </button>
        <span className="spacer" />
        <button type="button" className="button" onClick={() => useGradingOpen.setState({ isOpen: true })}>
          <ClipboardCheck /> Grade
        </button>
      </div>
      {isPublishing && (
        <PublishDialog exercise={exercise} onClose={() => useAuthoring.setState({ isPublishing: false })} />
      )}
    </>
  );
}
