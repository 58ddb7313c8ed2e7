import { z } from "zod/mini";
import { schemaOf, stored } from "./fields";
import type { GoalKind } from "./kind";

/** `net` is the text of a net, each of whose transitions is a call of a method of the task's class. */
const schema = schemaOf("transitions", { net: z.string(), waived: stored.keys });

const load = () => import("../nets/state-machine");

export const transitions: GoalKind<z.infer<typeof schema>> = {
  schema,
  name: "Cover a state machine's transitions",
  needs: "code",
  metBy: "tests",
  defaults: () => ({ net: "", waived: [] }),
  describe: () => "Check each transition of the state machine",
  form: ({ net: value }) => [
    {
      type: "lines",
      label: "The state machine, as a net",
      placeholder: "place closed = 1\nplace opened\ntransition open\n  input closed\n  output opened",
      value,
      set: (net) => ({ net }),
    },
  ],
  notesShortfall: true,
  waiverHeading: "Add a test, or waive what cannot be seen",
  inLink: "the state machine",
  withoutAnswers: () => ({ net: "", waived: [] }),
  mark: async (goal, context) => (await load()).markTransitions(goal, context),
  check: async (goal, context) => (await load()).checkMachine(goal, context),
  checkForGrading: async (goal, context) => (await load()).checkMachine(goal, context),
};
