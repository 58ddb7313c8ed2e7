import { Circle, CircleCheck, CircleDashed, CircleX, Clock, Lightbulb } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { AnswerBox } from "../../../classroom/goals/fields";
import { describeGoal, type Goal, isDeferred, kindOf, needsTests } from "../../../classroom/goals/kinds";
import { pointsFor } from "../../../classroom/marking/marks";
import { withFault } from "../../../classroom/nets/documents";
import type { Task } from "../../../classroom/schema";
import type { Work } from "../../../classroom/task";
import type { TaskCode } from "../../../classroom/task-code";
import { useApp } from "../../kit/app";
import { TextLink } from "../../kit/controls/Button";
import { Markdown } from "../../kit/controls/Markdown";
import { withCode } from "../../kit/controls/with-code";
import { undoable } from "../../workspace/undo";
import { Options } from "../controls";
import { showDocument } from "../exercise-state";
import { answer, checkAnswers, freshMark } from "./checking";

interface GoalProps {
  goal: Goal;
  task: Task;
  work: Work;
  code: TaskCode;
}

const SIGNS = {
  open: { glyph: <Circle />, words: "not checked" },
  later: { glyph: <Clock />, words: "marked later" },
  none: { glyph: <CircleX />, words: "not met" },
  partly: { glyph: <CircleDashed />, words: "partly met" },
  met: { glyph: <CircleCheck />, words: "met" },
};

/** Draws the answer box that a kind of goal describes. */
function AnswerInput({
  box,
  goal,
  work,
  titleId,
}: GoalProps & { box: AnswerBox; titleId: string }): ReactNode {
  const app = useApp();
  const given = work.answers[goal.id] ?? "";
  if ("options" in box) {
    const onChange = (chosen: string[]): void =>
      answer(app, goal, box.type === "radios" ? `${chosen}` : chosen);
    return (
      <Options {...box} aria-labelledby={titleId} value={given ? [given].flat() : []} onChange={onChange} />
    );
  }
  const text = typeof given === "string" ? given : "";
  const typing = {
    "aria-labelledby": titleId,
    value: text,
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) => answer(app, goal, target.value),
  };
  if (box.type === "number") return <input className="short" inputMode="numeric" {...typing} />;
  if (box.type === "line")
    return <input className="short" autoComplete="off" placeholder={box.placeholder} {...typing} />;
  if (box.type === "prose") return <textarea rows={6} {...typing} spellCheck />;
  const rows = Math.min(12, Math.max(3, text.split("\n").length + 1));
  return <textarea className="code" rows={rows} placeholder={box.placeholder} {...typing} />;
}

function FaultToLoad({ goal, work: { net } }: GoalProps): ReactNode {
  const app = useApp();
  if (goal.kind !== "expose" || goal.text === undefined || !net) return null;
  if (net.races?.files?.some(({ path, text }) => path === goal.path && text === goal.text))
    return <p className="aside">The subject in the Adapter tab has this fault.</p>;
  return (
    <TextLink
      onClick={() =>
        undoable(app, "Replaced the subject with its faulty version.", () =>
          showDocument(app, withFault(net, goal)),
        )
      }
    >
      Make its faulty version the subject
    </TextLink>
  );
}

export function GoalItem(props: GoalProps): ReactNode {
  const app = useApp();
  const { goal, task, work, code } = props;
  const kind = kindOf(goal);
  const [detail, box] = [kind.detail?.(goal, code), kind.answerBox?.(goal, code)];
  const titleId = useId();
  const mark = isDeferred(goal, task) ? undefined : freshMark(goal, task, work);
  const earned = mark && (mark.share === 1 ? "met" : mark.share > 0 ? "partly" : "none");
  const state = isDeferred(goal, task) ? "later" : (earned ?? "open");
  const waiting = needsTests(goal) ? "Run the tests to check it again." : "Changed since it was checked.";
  const whyLater = goal.isWithheld
    ? "It is marked"
    : task.net
      ? "Your scenarios will be run against it"
      : "Your tests will be run against them";
  return (
    <li className="goal" data-state={state}>
      <span className="goal-sign" role="img" aria-label={SIGNS[state].words}>
        {SIGNS[state].glyph}
      </span>
      <div className="goal-body">
        <div className="goal-title">
          <strong id={titleId}>
            <Markdown text={describeGoal(goal)} isInline />
          </strong>
          <small>
            {mark ? pointsFor(goal, mark.share) : "–"} / {goal.points}
          </small>
        </div>
        {detail && <code>{detail}</code>}
        <FaultToLoad {...props} />
        {box && (
          <form
            className="goal-answer"
            onSubmit={(event) => {
              event.preventDefault();
              void checkAnswers(app, goal);
            }}
          >
            <AnswerInput {...props} box={box} titleId={titleId} />
            {state !== "later" && (
              <button type="submit" className="button" aria-describedby={titleId}>
                Check
              </button>
            )}
          </form>
        )}
        <div aria-live="polite">
          {state === "later" && <p className="aside">{whyLater} when your work is graded.</p>}
          {state !== "later" && work.marks[goal.id] && <p className="aside">{mark?.summary ?? waiting}</p>}
          {mark?.hint && (
            <p className="callout hint">
              <Lightbulb />{" "}
              {kind.hasMarkdownHints ? (
                <Markdown text={mark.hint} isInline />
              ) : (
                <span>{withCode(mark.hint)}</span>
              )}
            </p>
          )}
        </div>
      </div>
    </li>
  );
}
