import type { z } from "zod/mini";
import { subjectFaultSchema } from "../nets/documents";
import { atMost, schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("expose", subjectFaultSchema.shape);

const load = () => import("../nets/scenarios");

export const expose: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Expose a fault",
  needs: "net",
  metBy: "scenarios",
  defaults: () => ({ name: "", path: "subject.py", isHidden: false }),
  describe: ({ name, within }) => `Expose this fault${atMost(within, "event")}: ${name}`,
  form: ({ within }) => [
    { type: "editor", label: "subject fault" },
    { type: "limit", label: "Most events", value: within, set: (within) => ({ within }) },
  ],
  isDeferred: ({ text }) => text === undefined,
  mark: async (goal, context) => (await load()).markExpose(goal, context),
  check: async (goal, context) => (await load()).checkDraft(goal, context),
  review: async (goal, context) => (await load()).reviewExpose(goal, context),
  checkForGrading: async (goal, context) => (await load()).checkForGrading(goal, context),
  forStudents({ id, kind, points, name, path, isHidden, within, text }) {
    return { id, kind, points, name, path, isHidden, within, text: isHidden ? undefined : text };
  },
};
