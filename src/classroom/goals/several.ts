import { z } from "zod/mini";
import { asShortfall, tally } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

/** An answer holds the texts of the options that were ticked, so that it outlasts a change of their order. */
const schema = schemaOf("several", {
  question: z.string(),
  /** `hint` is shown to a student who is wrong about that option. */
  options: z.array(
    z.object({ text: z.string(), isRight: z.optional(z.boolean()), hint: z.optional(z.string()) }),
  ),
});
type Several = z.infer<typeof schema>;

function checkRight({ question, options }: Several): string | undefined {
  return options.some(({ isRight }) => isRight)
    ? undefined
    : `No option of "${question}" is marked as right.`;
}

export const several: GoalKind<Several> = {
  schema,
  name: "Tick all the right options",
  needs: "nothing",
  metBy: "answer",
  defaults: () => ({ question: "", options: [{ text: "" }, { text: "" }, { text: "" }] }),
  describe: ({ question }) => question,
  form: ({ question: value }) => [
    { type: "text", label: "Question", value, set: (question) => ({ question }) },
    { type: "editor", label: "options" },
  ],
  answerBox: ({ options }) => ({
    type: "checkboxes",
    options: options.map(({ text }) => ({ value: text, text })),
  }),
  hasMarkdownHints: true,
  inLink: "the right options of each question",
  withoutAnswers: ({ options }) => ({ options: options.map(({ text }) => ({ text })) }),
  question: ({ options }) => options.map(({ text }) => text).sort(),

  mark({ options }, { ticked }) {
    const slips = options.filter(({ text, isRight = false }) => ticked.includes(text) !== isRight);
    const total = options.filter(({ isRight }) => isRight).length;
    const wrong = slips.filter(({ isRight }) => !isRight).length;
    // Ticking everything must earn nothing, however many options are right.
    const cost = wrong * Math.max(1, total / (options.length - total || 1));
    const right = total - (slips.length - wrong);
    return {
      share: tally(right, cost, total).share,
      summary: tally(right, wrong, total).summary,
      hint: slips.find(({ hint }) => hint)?.hint,
      shortfalls: slips.map(({ text, isRight }) =>
        asShortfall(`"${text}" is ${isRight ? "right" : "wrong"}.`),
      ),
    };
  },

  check(goal) {
    const texts = goal.options.map(({ text }) => text.trim());
    if (!goal.question.trim() || texts.includes("")) return "Fill in the question and each option.";
    return new Set(texts).size < texts.length ? "Two options are the same." : checkRight(goal);
  },
  checkForGrading: checkRight,
};
