import type { z } from "zod/mini";
import { catching } from "./catching";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

const schema = schemaOf("doubles", {});

export const doubles: GoalKind<z.infer<typeof schema>> = {
  ...catching({
    includes: ({ checksMock }) => checksMock === true,
    hint: "Only a test that checks a mock's calls counts here, as assert_called_once_with does.",
  }),
  schema,
  name: "Catch faulty versions with a mock",
  describe: () => "Catch the faulty versions by checking the calls on a mock",
};
