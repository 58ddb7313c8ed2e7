import { z } from "zod/mini";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

/** `make` is an expression that makes the object, or nothing. */
const schema = schemaOf("mend", { make: z.string() });

const load = () => import("../marking/own-races");

export const mend: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Mend a race",
  needs: "code",
  modes: ["code"],
  metBy: "code",
  isOnOwnCode: true,
  isOncePerTask: true,
  defaults: () => ({ make: "" }),
  describe: () => "Mend the race, and keep what each call does alone",
  form: ({ make: value }) => [
    {
      type: "text",
      label: "Make it with",
      hint: "Such as Pool(2), if it needs that",
      isCode: true,
      value,
      set: (make) => ({ make }),
    },
  ],
  mark: async (goal, context) => (await load()).markMend(goal, context),
  checkForGrading: async (goal, context) => void (await (await load()).learnedFor(goal, context)),
};
