import type { z } from "zod/mini";
import { partly, type Shortfall } from "../marking/marks";
import { schemaOf } from "./fields";
import type { GoalKind } from "./kind";

/** The faulty versions are the task's `faults`, which the students' copy lacks. */
const schema = schemaOf("faults", {});

const load = () => import("../authoring/version-check");

export const faults: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Catch hidden faulty versions",
  needs: "code",
  metBy: "tests",
  isOncePerTask: true,
  defaults: () => ({}),
  describe: () => "Catch the hidden faulty versions",
  form: () => [{ type: "editor", label: "faults" }],
  notesShortfall: true,
  isDeferred: (_, task) => task.faults === undefined,

  async mark(_, { task: { faults = [] }, runOn }) {
    const kills = await runOn(faults);
    const shortfalls = (cause: "import" | undefined, why: string): Shortfall[] =>
      faults
        .filter((_, index) => kills[index]?.cause === cause)
        .map(({ name }) => ({ key: name, text: `Not caught: ${name}${why}` }));
    const noImport = ". The test file cannot be imported with it, and only a test that fails is a catch.";
    return partly(faults.length, [...shortfalls("import", noImport), ...shortfalls(undefined, "")], "caught");
  },

  check: async (_, context) => (await load()).checkFaults(context),
  checkForGrading: async (_, context) => context.task.faults && (await load()).checkFaults(context),
};
