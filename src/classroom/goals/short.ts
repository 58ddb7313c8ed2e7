import { z } from "zod/mini";
import { met, wrongAnswer } from "../marking/marks";
import { type FormField, schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("short", {
  question: z.string(),
  /** Any one of them is right. A blank one is a field that the author has cleared. */
  accepted: z.array(z.string()),
});

type ShortAnswer = z.infer<typeof schema>;

/** Case, spacing and a final full stop do not matter, and nor do a number's final zeros: `0.50` is `.5`. */
function normalised(answer: string): string {
  const text = answer
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/(?<=\w)\.$/, "");
  // A number stays text, since two long ones can round to the same double.
  const [, sign, whole, fraction = ""] = text.match(/^([-−+]?)(?=\.?\d)(\d*)(?:\.(\d+))?$/) ?? [];
  if (whole === undefined) return text;
  const digits = `${whole.replace(/^0+/, "") || 0}.${fraction.replace(/(?<!0)0+$/, "") || 0}`;
  return sign && sign !== "+" ? `-${digits}` : digits;
}

function rightAnswers({ accepted }: ShortAnswer): string[] {
  return accepted.filter((text) => text.trim());
}

function checkAnswer(goal: ShortAnswer): string | undefined {
  return rightAnswers(goal).length > 0 ? undefined : `"${goal.question}" has no right answer.`;
}

/** There is always one blank field at the end, for another answer. */
function answerFields({ accepted }: ShortAnswer): FormField<ShortAnswer>[] {
  const shown = [...accepted.slice(0, accepted.findLastIndex(Boolean) + 1), ""];
  return shown.map((value, index) => ({
    type: "text",
    label: index === 0 ? "The right answer" : `Right answer ${index + 1}, if there is one`,
    value,
    set: (text) => ({ accepted: shown.with(index, text) }),
  }));
}

export const short: GoalKind<ShortAnswer> = {
  schema,
  name: "Give a short text",
  needs: "nothing",
  metBy: "answer",
  defaults: () => ({ question: "", accepted: [] }),
  describe: ({ question }) => question,
  form: (goal) => [
    { type: "text", label: "Question", value: goal.question, set: (question) => ({ question }) },
    ...answerFields(goal),
  ],
  answerBox: () => ({ type: "line" }),
  inLink: "the right answer to each short question",
  withoutAnswers: () => ({ accepted: [] }),

  mark(goal, { answer }) {
    const right = rightAnswers(goal);
    if (right.map(normalised).includes(normalised(answer))) return met("Right.");
    return wrongAnswer(`"${right[0]}"`, `"${answer.slice(0, 30)}"`);
  },

  check: (goal) => (goal.question.trim() ? checkAnswer(goal) : "Fill in the question."),
  checkForGrading: checkAnswer,
};
