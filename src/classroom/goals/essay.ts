import { z } from "zod/mini";
import { unmet } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

/** `guide` is for whoever marks it, and is in no link. */
const schema = schemaOf("essay", { question: z.string(), guide: z.string() });

export const essay: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Answer in free text",
  needs: "nothing",
  metBy: "answer",
  isMarkedByHand: true,
  defaults: () => ({ question: "", guide: "" }),
  describe: ({ question }) => question,
  form: ({ question, guide }) => [
    { type: "text", label: "Question", value: question, set: (question) => ({ question }) },
    {
      type: "text",
      label: "What a good answer says",
      hint: "You see it as you mark.",
      value: guide,
      set: (guide) => ({ guide }),
    },
  ],
  answerBox: () => ({ type: "prose" }),
  withoutAnswers: () => ({ guide: "" }),
  mark: () => ({ ...unmet("Not yet marked by hand."), isPending: true }),
  check: ({ question }) => (question.trim() ? undefined : "Fill in the question."),
};
