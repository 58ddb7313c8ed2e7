import { z } from "zod/mini";
import { CannotRun } from "../../base/errors";
import { describeProject } from "../../project/project";
import { RuntimeLost } from "../../runtime/channel";
import { type GoalMark, met, unmet } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind, TaskContext } from "./kind";

const schema = schemaOf("input", {
  question: z.string(),
  /** In Python, over the parameters, `result` and `raised`, which is an exception's name or None. */
  condition: z.string(),
  /** Arguments that meet it, which show that it can be met. */
  example: z.string(),
});
type InputGoal = z.infer<typeof schema>;

const MOST_CHARACTERS = 10_000;

async function judge(
  { condition }: InputGoal,
  typed: string,
  { task, code, sandbox, signal }: TaskContext,
): Promise<GoalMark> {
  if (typed.length > MOST_CHARACTERS) return unmet("That is too long.");
  const request = {
    project: describeProject(task.files, task.source),
    function: code.analysis().focal.name,
    arguments: typed.replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replaceAll("−", "-"),
    condition,
  };
  try {
    const { problem, holds, outcome } = await sandbox.request("judgeArguments", request, { signal });
    if (problem) throw new CannotRun(problem);
    return holds ? met("Right.") : unmet("Not right.", outcome);
  } catch (error) {
    if (error instanceof RuntimeLost) return unmet("Not right.", `Python ${error.reason} on that input.`);
    throw error;
  }
}

const check: GoalKind<InputGoal>["check"] = async (goal, context) => {
  if (context.code.analysis().focal.name.includes("."))
    return "This goal needs a function, and not a method.";
  const { checkConditions } = await import("../marking/spoiling");
  const problem = await checkConditions([goal.condition], context, ["result", "raised"]);
  if (problem) return problem;
  const { share, hint } = await judge(goal, goal.example, context);
  return share === 1 ? undefined : `Your example does not meet the condition. ${hint}`;
};

export const input: GoalKind<InputGoal> = {
  schema,
  name: "Give an input that…",
  needs: "code",
  metBy: "answer",
  defaults: () => ({ question: "", condition: "", example: "" }),
  describe: ({ question }) => question,
  form: ({ question, condition, example }) => [
    { type: "text", label: "Question", value: question, set: (question) => ({ question }) },
    {
      type: "text",
      label: "It is right if",
      hint: 'Such as result < 0, or raised == "ValueError" and age > 0',
      isCode: true,
      value: condition,
      set: (condition) => ({ condition }),
    },
    {
      type: "text",
      label: "Arguments that do it",
      hint: 'Such as 3, "a"',
      isCode: true,
      value: example,
      set: (example) => ({ example }),
    },
  ],
  answerBox: () => ({ type: "line", placeholder: "The arguments" }),
  inLink: "the condition and an example for each input",
  withoutAnswers: () => ({ condition: "", example: "" }),
  mark: (goal, context) => judge(goal, context.answer, context),
  check: (goal, context) => (goal.question.trim() ? check(goal, context) : "Fill in the question."),
  checkForGrading: check,
};
