import { ArrowRight, Lightbulb, ListChecks, Send } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { currentTask, taskTitle, titleOf, withWork, workOn } from "../../../classroom/exercise";
import { needsTests } from "../../../classroom/goals";
import { possiblePoints } from "../../../classroom/grade";
import { isLesson, lessonAfter } from "../../../examples/lessons";
import type { Exercise, Task, Work } from "../../../workspace/exercise-schema";
import { useApp, useValue } from "../../kit/app";
import { Markdown } from "../../kit/controls/Markdown";
import { Warning } from "../../kit/controls/Warning";
import { isBusyAtom } from "../../workspace/jobs";
import { openEntry } from "../../workspace/session";
import { changeExercise, goToTask, useSubject } from "../exercise-state";
import { TaskTabs } from "../TaskTabs";
import {
  causesAtom,
  checkWork,
  freshMark,
  goalsInView,
  pointsSoFar,
  startChecking,
  useMarksAsPlayed,
} from "./checking";
import { Drift } from "./Drift";
import { GoalItem } from "./GoalItem";
import { HandInDialog } from "./HandInDialog";

function isDone(exercise: Exercise, task: Task): boolean {
  const goals = goalsInView(task);
  return goals.length > 0 && goals.every((goal) => freshMark(goal, workOn(exercise, task))?.share === 1);
}

function Hints({ task, work: { hintsShown } }: { task: Task; work: Work }): ReactNode {
  const app = useApp();
  const hints = task.hints.filter((hint) => hint.trim());
  const left = hints.length - hintsShown;
  const showNext = (): void => {
    if (left > 0)
      changeExercise(app, (exercise) => withWork(exercise, task, { hintsShown: hintsShown + 1 }), false);
  };
  if (hints.length === 0) return null;
  return (
    <div className="stack">
      <ol className="hints" aria-label="Hints" aria-live="polite">
        {hints.slice(0, hintsShown).map((hint) => (
          <li key={hint} className="hint">
            <Lightbulb /> <Markdown text={hint} />
          </li>
        ))}
      </ol>
      <button type="button" className="button" aria-disabled={left <= 0} onClick={showNext}>
        <Lightbulb /> {left > 0 ? `Show a hint (${left} left)` : "No more hints"}
      </button>
    </div>
  );
}

/** They stay while the student mends the tests, since that is when they are read. */
function Causes({ shown }: { shown: string }): ReactNode {
  const { of, causes } = useValue(causesAtom);
  return (
    <div className="stack causes" aria-live="polite">
      {of === shown && causes.map(({ text }) => <Warning key={text}>{text}</Warning>)}
    </div>
  );
}

function Onward({ exercise }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  const isLast = exercise.current === exercise.tasks.length - 1;
  const next = isLast ? lessonAfter(exercise) : undefined;
  if (isLast && !next) return null;
  return (
    <button
      type="button"
      className="button primary"
      aria-label={next ? "Next lesson" : "Next task"}
      onClick={() => (next ? openEntry(app, next) : goToTask(app, exercise.current + 1))}
    >
      Next <ArrowRight />
    </button>
  );
}

/** The button that leads to the next task goes away, and the keyboard must have somewhere to be. */
function useFocusOnChange(shown: string): RefObject<HTMLDivElement | null> {
  const [element, before] = [useRef<HTMLDivElement>(null), useRef(shown)];
  useEffect(() => {
    if (before.current !== shown && document.activeElement === document.body) element.current?.focus();
    before.current = shown;
  });
  return element;
}

export function StudentPane({ exercise }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  app.start(startChecking);
  const [isHandingIn, setHandingIn] = useState(false);
  const isBusy = useValue(isBusyAtom);
  const task = currentTask(exercise);
  const [work, subject] = [workOn(exercise, task), useSubject(task)];
  const [points, possible] = [pointsSoFar(exercise), possiblePoints(exercise)];
  const done = isDone(exercise, task);
  const body = useFocusOnChange(`${exercise.id} ${task.id}`);
  useMarksAsPlayed(work.net?.runs);
  return (
    <>
      <div className="pane-bar">
        <h2 className="exercise-title">{titleOf(exercise)}</h2>
        <output className={`badge ${points === possible ? "good" : ""}`} aria-label="Points">
          {points} / {possible} points
        </output>
      </div>
      {exercise.tasks.length > 1 && (
        <TaskTabs exercise={exercise} isDone={(each) => isDone(exercise, each)} />
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the text must scroll by keyboard too */}
      <div key={task.id} ref={body} className="scroll exercise-body" tabIndex={0}>
        {task.title.trim() && <h3>{taskTitle(exercise, exercise.current)}</h3>}
        <Markdown text={task.text} />
        <Drift exercise={exercise} task={task} work={work} />
        <Causes shown={`${exercise.id} ${task.id}`} />
        <ol className="goals" aria-label="Goals">
          {task.goals.map((goal) => (
            <GoalItem key={goal.id} goal={goal} task={task} work={work} subject={subject} />
          ))}
        </ol>
        {task.goals.some(needsTests) && (
          <p className="aside">Only tests that pass and assert something count.</p>
        )}
        {task.goals.some(({ kind }) => kind === "expose") && (
          <p className="aside">
            A scenario of yours must fail on the faulty version, and pass on the right one.
          </p>
        )}
        <Hints task={task} work={work} />
      </div>
      <div className="exercise-actions">
        <button
          type="button"
          className={`button ${done ? "" : "primary"}`}
          aria-disabled={isBusy}
          onClick={() => checkWork(app)}
        >
          <ListChecks /> Check my work
        </button>
        {done && <Onward exercise={exercise} />}
        <span className="spacer" />
        <button
          type="button"
          className={`button ${isLesson(exercise) ? "quiet" : ""}`}
          onClick={() => setHandingIn(true)}
        >
          <Send /> Hand in
        </button>
      </div>
      {isHandingIn && <HandInDialog exercise={exercise} onClose={() => setHandingIn(false)} />}
    </>
  );
}
