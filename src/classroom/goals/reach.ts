import { z } from "zod/mini";
import { atMost, type FormField, schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("reach", {
  /** It is written like an invariant. Without one, the marking must be a deadlock. */
  condition: z.optional(z.string()),
  within: stored.within,
});

type Reach = z.infer<typeof schema>;

function conditionField(value: string): FormField<Reach> {
  const hint = "Written like an invariant, such as sold == 2 or len(waiting) > 1.";
  return { type: "text", label: "Condition", hint, isCode: true, value, set: (condition) => ({ condition }) };
}

export const reach: GoalKind<Reach> = {
  schema,
  name: "Reach a marking",
  needs: "net",
  metBy: "runs",
  defaults: () => ({}),
  describe: ({ condition, within }) =>
    `Reach ${condition === undefined ? "a deadlock" : `a marking where \`${condition}\``}${atMost(within, "step")}`,
  form: ({ condition, within }) => [
    {
      type: "radios",
      label: "The marking",
      value: [condition === undefined ? "deadlock" : "condition"],
      options: [
        { value: "deadlock", text: "A deadlock" },
        { value: "condition", text: "One that meets a condition" },
      ],
      set: ([chosen]) => ({ condition: chosen === "deadlock" ? undefined : "" }),
      undoMessage: condition && "Removed the condition.",
    },
    ...(condition === undefined ? [] : [conditionField(condition)]),
    { type: "limit", label: "Most steps", value: within, set: (within) => ({ within }) },
  ],
  mark: async (goal, context) => (await import("../nets/runs")).markReach(goal, context),
  review: async (goal, context) => (await import("../nets/runs")).reviewReach(goal, context),
  checkForGrading: async (goal, { task }) => void (await import("../nets/runs")).targetOf(goal, task),
};
