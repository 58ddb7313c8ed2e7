import type { z } from "zod/mini";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

/** The tests are the author's solution, which marking finds in the task's `suite`. */
const schema = schemaOf("suite", {});

const load = () => import("../marking/own-code");

export const suite: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Pass your tests",
  needs: "code",
  modes: ["code"],
  metBy: "code",
  isOncePerTask: true,
  defaults: () => ({}),
  describe: () => "Pass the lecturer's tests",
  form: () => [{ type: "note", label: "Each test in the Tests pane is worth an equal share." }],
  inLink: "your tests",
  mark: async (_, context) => (await load()).markBySuite(context),
  checkForGrading: async (_, context) => void (await (await load()).namesInSuite(context)),
};
