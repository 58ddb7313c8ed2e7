import type { TestRun } from "../../paths/run/run";
import { partly, type Shortfall } from "../marking/marks";
import type { GoalKind } from "./kind";

// What the kinds have in common whose tests must fail on the task's `faults`, which the students' copy usually lacks.

const load = () => import("../authoring/version-check");

interface Sort {
  includes(test: TestRun): boolean;
  /** For a student who has no test of that sort. */
  hint: string;
}

type Common = Omit<
  GoalKind<{ kind: string }>,
  "schema" | "name" | "describe" | "forStudents" | "withoutAnswers" | "form"
>;

/** With a `sort`, only such tests can catch. */
export function catching(sort?: Sort): Common & { form(): { type: "editor"; label: string }[] } {
  return {
    needs: "code",
    metBy: "tests",
    isOncePerTask: true,
    defaults: () => ({}),
    form: () => [{ type: "editor", label: "faults" }],
    notesShortfall: true,
    isDeferred: (_, task) => task.faults === undefined,

    async mark(_, { task: { faults = [] }, runOn, tests }) {
      const catchers = tests.filter((test) => sort?.includes(test) ?? true);
      const kills = await runOn(faults, { tests: catchers });
      const shortfalls = (cause: "import" | undefined, why: string): Shortfall[] =>
        faults
          .filter((_, index) => kills[index]?.cause === cause)
          .map(({ name }) => ({ key: name, text: `Not caught: ${name}${why}` }));
      const noImport = ". The test file cannot be imported with it, and only a test that fails is a catch.";
      const missed = [...shortfalls("import", noImport), ...shortfalls(undefined, "")];
      const mark = partly(faults.length, missed, "caught", missed[0]?.text);
      return sort && catchers.length === 0
        ? { ...mark, summary: `${mark.summary} ${sort.hint}`, hint: undefined }
        : mark;
    },

    check: async (_, context) => (await load()).checkFaults(context),
    checkForGrading: async (_, context) => context.task.faults && (await load()).checkFaults(context),
  };
}
