import { z } from "zod/mini";
import { met, unmet, wrongAnswer } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

/** Both are as typed, so that a constant can stand for them. */
const schema = schemaOf("number", { question: z.string(), answer: z.string(), tolerance: z.string() });
type NumberGoal = z.infer<typeof schema>;

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** What the text can mean: `1,500` is two numbers, by country, and `75%` is 75 or 0.75. Working may stand before `=`. */
function readingsOf(typed: string): number[] {
  const text = (typed.normalize("NFKC").split("=").at(-1) ?? "")
    .replace(/[\s_']/g, "")
    .replace("−", "-")
    .replace(/(?<=\d)\.$/, "");
  if (text.endsWith("%")) return readingsOf(text.slice(0, -1)).flatMap((each) => [each, each / 100]);
  const [top = "", bottom, more] = text.split(/[/⁄]/);
  if (bottom !== undefined)
    return more === undefined ? readingsOf(top).flatMap((a) => readingsOf(bottom).map((b) => a / b)) : [];
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? [text.replaceAll(",", "")] : [];
  return [...grouped, text.replace(",", ".")].filter((each) => DECIMAL.test(each)).map(Number);
}

function checkNumbers({ question, answer, tolerance }: NumberGoal): string | undefined {
  const isPlain = (text: string): boolean =>
    readingsOf(text).length === 1 && Number.isFinite(readingsOf(text)[0]);
  if (!isPlain(answer))
    return `The answer to "${question}" must be one plain number, such as 1500, 0.75 or 3/4.`;
  return tolerance.trim() === "" || isPlain(tolerance) ? undefined : "The tolerance must be a plain number.";
}

export const number: GoalKind<NumberGoal> = {
  schema,
  name: "Give a number",
  needs: "nothing",
  metBy: "answer",
  defaults: () => ({ question: "", answer: "", tolerance: "" }),
  describe: ({ question }) => question,
  form: ({ question, answer, tolerance }) => [
    { type: "text", label: "Question", value: question, set: (question) => ({ question }) },
    { type: "text", label: "The right number", value: answer, set: (answer) => ({ answer }) },
    { type: "text", label: "How far off it may be", value: tolerance, set: (tolerance) => ({ tolerance }) },
  ],
  answerBox: () => ({ type: "line" }),
  inLink: "the right number of each question",
  withoutAnswers: () => ({ answer: "", tolerance: "" }),

  mark(goal, { answer }) {
    const [[right = Number.NaN], [tolerance = 0], given] = [
      readingsOf(goal.answer),
      readingsOf(goal.tolerance),
      readingsOf(answer),
    ];
    if (given.length === 0)
      return unmet("Not a number.", `"${answer.slice(0, 30)}" cannot be read as a number.`);
    const slack = Math.abs(tolerance) + 4 * Number.EPSILON * Math.abs(right);
    return given.some((each) => Math.abs(each - right) <= slack)
      ? met("Right.")
      : wrongAnswer(goal.answer, `"${answer.slice(0, 30)}"`);
  },

  check: (goal) => (goal.question.trim() ? checkNumbers(goal) : "Fill in the question."),
  checkForGrading: checkNumbers,
};
