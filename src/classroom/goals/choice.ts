import { z } from "zod/mini";
import { met, wrongAnswer } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("choice", {
  question: z.string(),
  /** `hint` is shown to a student who picks that option and is wrong. */
  options: z.array(z.object({ text: z.string(), hint: z.optional(z.string()) })),
  /** The index of the right option, or -1 until the author has chosen one. */
  right: z.int(),
});

type Choice = z.infer<typeof schema>;

/** Removing the right option leaves none right, until the author chooses another. */
export function withoutOption(goal: Choice, index: number): Choice {
  const { options, right } = goal;
  return {
    ...goal,
    options: options.toSpliced(index, 1),
    right: right === index ? -1 : right - Number(right > index),
  };
}

export const choice: GoalKind<Choice> = {
  schema,
  name: "Answer a question",
  needs: "nothing",
  metBy: "answer",
  defaults: () => ({ question: "", options: [{ text: "" }, { text: "" }], right: 0 }),
  describe: ({ question }) => question,
  form: ({ question: value }) => [
    { type: "text", label: "Question", value, set: (question) => ({ question }) },
    { type: "editor", label: "options" },
  ],
  answerBox: ({ options }) => ({
    type: "radios",
    options: options.map(({ text }, index) => ({ value: `${index}`, text })),
  }),
  hasMarkdownHints: true,
  inLink: "the right option of each question",
  withoutAnswers: ({ options }) => ({ options: options.map(({ text }) => ({ text })), right: -1 }),

  mark({ options, right }, { answer }) {
    const picked = options[Number(answer)];
    if (picked && picked === options[right]) return met("Right.");
    const given = picked ? `"${picked.text}"` : "an option that the question no longer has";
    return wrongAnswer(`"${options[right]?.text}"`, given, picked?.hint);
  },

  question: ({ options }) => options.map(({ text }) => text),

  /** An answer is an option's index, which changes when the author removes another option. */
  carryOver({ options }, earlier, answer) {
    const picked = earlier.options[Number(answer)]?.text;
    const index = options.findIndex(({ text }) => text === picked);
    // With as many options as before, one that is not found has only been reworded.
    const isReworded = index < 0 && options.length >= earlier.options.length;
    return options[Number(answer)]?.text === picked || isReworded ? answer : `${index}`;
  },

  check({ question, options, right }) {
    const texts = options.map(({ text }) => text.trim());
    if (!question.trim() || texts.includes("")) return "Fill in the question and each option.";
    if (new Set(texts).size < texts.length) return "Two options are the same, and only one can be right.";
    return options[right] ? undefined : "Choose the right option.";
  },

  checkForGrading: ({ question, options, right }) =>
    options[right] ? undefined : `No option of "${question}" is marked as right.`,
};
