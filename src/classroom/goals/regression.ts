import type { z } from "zod/mini";
import { met, unmet } from "../marking/marks";
import { firstSourceOf } from "../modes";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("regression", {});

export const regression: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Add the test that shows the bug",
  needs: "code",
  modes: ["code"],
  metBy: "tests",
  isOncePerTask: true,
  defaults: () => ({}),
  describe: () => "Add a test that fails on the code as you got it, and passes once the bug is mended",
  form: () => [],

  async mark(_, { task, runOn }) {
    const [kill] = await runOn([{ text: firstSourceOf(task) }]);
    return kill && kill.cause !== "import"
      ? met(`${kill.test} shows it.`)
      : unmet(
          "No test shows the bug.",
          "Assert the right result for an input on which the first code goes wrong.",
        );
  },
};
