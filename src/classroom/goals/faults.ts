import type { z } from "zod/mini";
import { catching } from "./catching";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("faults", {});

export const faults: GoalKind<z.infer<typeof schema>> = {
  ...catching(),
  schema,
  name: "Catch hidden faulty versions",
  describe: () => "Catch the hidden faulty versions",
};
