import { ArrowRight, Lightbulb, ListChecks, Send } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useRef } from "react";
import { counted } from "../../../base/text/plurals";
import { kindOf, needsTests } from "../../../classroom/goals/kinds";
import { sumOfPoints } from "../../../classroom/marking/marks";
import {
  currentTask,
  type Exercise,
  markableGoals,
  possiblePoints,
  type Task,
  taskTitle,
  titleOf,
  withWork,
  workOn,
} from "../../../classroom/schema";
import type { Work } from "../../../classroom/task";
import { needsStudentId } from "../../../classroom/variants";
import { isLesson, LESSONS, lessonAfter, lessonOf } from "../../../examples/lessons";
import { useApp, useValue } from "../../kit/app";
import { Button, TextLink } from "../../kit/controls/Button";
import { Markdown } from "../../kit/controls/Markdown";
import { Warning } from "../../kit/controls/Warning";
import { FillButton } from "../../kit/panes/FillButton";
import { isBusyAtom } from "../../workspace/jobs";
import { openEntry } from "../../workspace/links";
import { changeExercise, dialogAtom, goToTask, taskKey, useTaskCode } from "../exercise-state";
import { noteProgress } from "../lesson-progress";
import { TaskTabs } from "../TaskTabs";
import { causesAtom, checkWork, pointsSoFar, shareEarned, useMarksAsPlayed } from "./checking";
import { GoalItem } from "./GoalItem";
import { HandInDialog } from "./HandInDialog";
import { NotTheOriginal } from "./NotTheOriginal";
import { StudentIdForm } from "./StudentIdForm";

function isDone(exercise: Exercise, task: Task): boolean {
  const goals = markableGoals(task);
  return goals.length > 0 && goals.every((goal) => shareEarned(exercise, task, goal) === 1);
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
          <li key={hint} className="callout hint">
            <Lightbulb /> <Markdown text={hint} />
          </li>
        ))}
      </ol>
      <Button aria-disabled={left <= 0} onClick={showNext}>
        <Lightbulb /> {left > 0 ? `Show a hint (${left} left)` : "No more hints"}
      </Button>
    </div>
  );
}

function NextButton({ exercise }: { exercise: Exercise }): ReactNode {
  const app = useApp();
  const isLast = exercise.current === exercise.tasks.length - 1;
  const next = isLast ? lessonAfter(exercise) : undefined;
  if (isLast && !next) return null;
  return (
    <Button
      look="primary"
      aria-label={next ? "Next lesson" : "Next task"}
      onClick={() => (next ? openEntry(app, next) : goToTask(app, exercise.current + 1))}
    >
      Next <ArrowRight />
    </Button>
  );
}

/** Takes the focus when another task is shown, since the Next button that had it is gone. */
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
  const isHandingIn = useValue(dialogAtom) === "hand in";
  const isBusy = useValue(isBusyAtom);
  const causes = useValue(causesAtom);
  const task = currentTask(exercise);
  const [work, code] = [workOn(exercise, task), useTaskCode(task)];
  const [points, possible] = [pointsSoFar(exercise), possiblePoints(exercise)];
  const done = isDone(exercise, task);
  const body = useFocusOnChange(taskKey(exercise, task));
  const later = sumOfPoints([
    -possible,
    ...exercise.tasks.flatMap(({ goals }) => goals.map((goal) => goal.points)),
  ]);
  const [lesson, next] = [lessonOf(exercise), lessonAfter(exercise)];
  useMarksAsPlayed(work.net?.runs);
  useEffect(() => lesson && noteProgress(app, lesson.id, points / possible), [lesson, points, possible]);
  if (needsStudentId(exercise))
    return (
      <>
        <div className="pane-bar">
          <h2 className="exercise-title">{titleOf(exercise)}</h2>
        </div>
        <StudentIdForm />
      </>
    );
  return (
    <>
      <div className="pane-bar">
        <h2 className="exercise-title">{titleOf(exercise)}</h2>
        <output className={`badge ${points === possible && possible > 0 ? "good" : ""}`} aria-label="Points">
          {possible > 0 || later === 0
            ? `${points} / ${possible} points`
            : `${counted(later, "point")}, marked later`}
        </output>
        <FillButton />
      </div>
      {exercise.tasks.length > 1 && (
        <TaskTabs exercise={exercise} isDone={(each) => isDone(exercise, each)} />
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the text must scroll by keyboard too */}
      <div key={task.id} ref={body} className="scroll exercise-body" tabIndex={0}>
        {lesson && (
          <p className="aside">
            Lesson {lesson.number} of {LESSONS.length}. It teaches: {lesson.shows}.
          </p>
        )}
        {exercise.variedFor && (
          <p className="aside">These are the numbers for the student id {exercise.variedFor}.</p>
        )}
        {task.title.trim() && <h3>{taskTitle(exercise, exercise.current)}</h3>}
        <Markdown text={task.text} />
        <NotTheOriginal exercise={exercise} task={task} work={work} />
        <div className="stack causes" aria-live="polite">
          {causes.map(({ text }) => (
            <Warning key={text}>{text}</Warning>
          ))}
        </div>
        <ol className="goals" aria-label="Goals">
          {task.goals.map((goal) => (
            <GoalItem key={goal.id} goal={goal} task={task} work={work} code={code} />
          ))}
        </ol>
        {task.goals.some(needsTests) && (
          <p className="aside">Only tests that pass and assert something count.</p>
        )}
        {task.goals.some((goal) => kindOf(goal).metBy === "scenarios") && (
          <p className="aside">
            A scenario of yours must fail on the faulty version, and pass on the right one.
          </p>
        )}
        <Hints task={task} work={work} />
        {next && (
          <p className="aside">
            Next comes <TextLink onClick={() => openEntry(app, next)}>{next.title}</TextLink>.
          </p>
        )}
      </div>
      <div className="exercise-actions">
        <Button look={done ? undefined : "primary"} aria-disabled={isBusy} onClick={() => checkWork(app)}>
          <ListChecks /> Check my work
        </Button>
        {done && <NextButton exercise={exercise} />}
        <span className="spacer" />
        <Button
          look={isLesson(exercise) ? "quiet" : undefined}
          onClick={() => app.set(dialogAtom, "hand in")}
        >
          <Send /> Hand in
        </Button>
      </div>
      {isHandingIn && <HandInDialog exercise={exercise} onClose={() => app.set(dialogAtom, undefined)} />}
    </>
  );
}
