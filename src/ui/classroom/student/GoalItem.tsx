import { Circle, CircleCheck, CircleDashed, CircleX, Clock, Lightbulb } from "lucide-react";
import { type ReactNode, useId } from "react";
import { isDeferred, isWritten, needsTests, pointsFor } from "../../../classroom/goals";
import { withFault } from "../../../classroom/nets/documents";
import type { TaskSubject } from "../../../classroom/subject";
import { describeGoal } from "../../../classroom/wording";
import { describeRequirement } from "../../../paths/requirements/describe";
import type { Goal, Task, Work } from "../../../workspace/exercise-schema";
import { useApp } from "../../kit/app";
import { Check, toggled } from "../../kit/controls/Check";
import { Markdown } from "../../kit/controls/Markdown";
import { undoable } from "../../workspace/undo";
import { showDocument, tryGraph } from "../exercise-state";
import { answer, checkAnswers, freshMark } from "./checking";

interface GoalProps {
  goal: Goal;
  task: Task;
  work: Work;
  subject: TaskSubject;
}

const SIGNS = {
  open: { glyph: <Circle />, words: "not checked" },
  later: { glyph: <Clock />, words: "marked later" },
  none: { glyph: <CircleX />, words: "not met" },
  partly: { glyph: <CircleDashed />, words: "partly met" },
  met: { glyph: <CircleCheck />, words: "met" },
};

function AnswerInput({ goal, work, subject, titleId }: GoalProps & { titleId: string }): ReactNode {
  const app = useApp();
  const given = work.answers[goal.id];
  const text = typeof given === "string" ? given : "";
  const typing = {
    "aria-labelledby": titleId,
    value: text,
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) => answer(app, goal, target.value),
  };
  if (goal.kind === "complexity") return <input className="short" inputMode="numeric" {...typing} />;
  if (goal.kind === "choice") {
    return (
      <fieldset className="options" aria-labelledby={titleId}>
        {goal.options.map((option, index) => (
          <Check
            // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
            key={index}
            group={titleId}
            isOn={text === `${index}`}
            onChange={() => answer(app, goal, `${index}`)}
          >
            <Markdown text={option.text} isInline />
          </Check>
        ))}
      </fieldset>
    );
  }
  if (goal.kind !== "infeasible") {
    const rows = Math.min(12, Math.max(3, text.split("\n").length + 1));
    return (
      <textarea
        className="code"
        rows={rows}
        placeholder="One to a line, as the names of its nodes"
        {...typing}
      />
    );
  }
  const analysis = tryGraph(subject, goal);
  const ticked = Array.isArray(given) ? given : [];
  return (
    <fieldset className="options" aria-labelledby={titleId}>
      {analysis?.requirements.map((each) => (
        <Check
          key={each.key}
          isOn={ticked.includes(each.key)}
          onChange={(isOn) => answer(app, goal, toggled(ticked, each.key, isOn))}
        >
          <code>{describeRequirement(analysis, each)}</code>
        </Check>
      ))}
    </fieldset>
  );
}

function PathToFollow({ goal, subject }: GoalProps): ReactNode {
  if (goal.kind !== "follow") return null;
  const analysis = tryGraph(subject, goal);
  const wanted = analysis?.requirements.find(({ key }) => key === goal.key);
  return analysis && wanted && <code>{describeRequirement(analysis, wanted)}</code>;
}

function FaultToLoad({ goal, work: { net } }: GoalProps): ReactNode {
  const app = useApp();
  if (goal.kind !== "expose" || goal.text === undefined || !net) return null;
  if (net.races?.files?.some(({ path, text }) => path === goal.path && text === goal.text))
    return <p className="aside">The subject in the Adapter tab has this fault.</p>;
  return (
    <button
      type="button"
      className="text-link"
      onClick={() =>
        undoable(app, "Replaced the subject with its faulty version.", () =>
          showDocument(app, withFault(net, goal)),
        )
      }
    >
      Make its faulty version the subject
    </button>
  );
}

export function GoalItem(props: GoalProps): ReactNode {
  const app = useApp();
  const { goal, task, work } = props;
  const titleId = useId();
  const mark = freshMark(goal, work);
  const earned = mark && (mark.share === 1 ? "met" : mark.share > 0 ? "partly" : "none");
  const state = isDeferred(goal, task) ? "later" : (earned ?? "open");
  const waiting = needsTests(goal) ? "Run the tests to check it again." : "Changed since it was checked.";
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
        <PathToFollow {...props} />
        <FaultToLoad {...props} />
        {isWritten(goal) && (
          <form
            className="goal-answer"
            onSubmit={(event) => {
              event.preventDefault();
              checkAnswers(app, [goal]);
            }}
          >
            <AnswerInput {...props} titleId={titleId} />
            <button type="submit" className="button" aria-describedby={titleId}>
              Check
            </button>
          </form>
        )}
        <div aria-live="polite">
          {state === "later" && (
            <p className="aside">
              {task.net ? "Your scenarios will be run against it" : "Your tests will be run against them"}{" "}
              when your work is graded.
            </p>
          )}
          {(mark || work.marks[goal.id]) && <p className="aside">{mark?.summary ?? waiting}</p>}
          {mark?.hint && (
            <p className="hint">
              <Lightbulb />{" "}
              {goal.kind === "choice" || goal.kind === "mutation" ? (
                <Markdown text={mark.hint} isInline />
              ) : (
                <span>{mark.hint}</span>
              )}
            </p>
          )}
        </div>
      </div>
    </li>
  );
}
