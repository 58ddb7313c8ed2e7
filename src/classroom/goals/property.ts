import type { z } from "zod/mini";
import { projectWith, testsPathOfTask } from "../task";
import { catching } from "./catching";
import { schemaOf } from "./fields";
import type { GoalKind, TaskContext } from "./kind";

const schema = schemaOf("property", {});

const common = catching({
  includes: ({ isProperty }) => isProperty === true,
  hint: "Only a test with Hypothesis's @given counts here.",
});

/** Without the package, every hand-in would fail to be imported. */
async function checkHypothesis({ task, sandbox, signal }: TaskContext): Promise<string | undefined> {
  const project = projectWith(task, "import hypothesis\ndef test_nothing(): pass\n");
  const { problem } = await sandbox.request(
    "measure",
    { project, tests: testsPathOfTask(task), seconds: 30, seed: 0, skip: [], shallow: [] },
    { signal },
  );
  return problem ? "It needs Hypothesis. Install that first, under Packages in a file's menu." : undefined;
}

export const property: GoalKind<z.infer<typeof schema>> = {
  ...common,
  checkForGrading: async (goal, context) =>
    (await checkHypothesis(context)) ?? common.checkForGrading?.(goal, context),
  schema,
  name: "Catch faulty versions with a property",
  describe: () => "Catch the faulty versions with Hypothesis properties",
};
