import { z } from "zod/mini";
import type { Project } from "../project/project";
import type { Argument } from "../races/scenarios/scenario";
import type { Gap } from "../races/scenarios/schedule";

/** One event to perform. With a `target` it is a cancel. */
export interface Action {
  event: number;
  operation: string;
  args: Record<string, Argument>;
  target?: number;
  awaits: number[];
  needs: [call: number, outcome: string][];
}

/** What the harness must know of the net: the fields of `Contract` in `harness.py`, which says what they mean. */
export interface Contract {
  observers: string[];
  refusals: Record<string, string[]>;
  silent: string[];
  nullable: string[];
  blocking: string[];
  untimed: string[];
  has_set_up: boolean;
}

/** The project's source is the adapter. */
export interface RaceRequests {
  races: {
    project: Project;
    /** The parameters of each method that the adapter must have. */
    operations: Record<string, string[]>;
    contract: Contract;
    scenarios: Action[][];
    /** The index of a scenario, and the index and gap of each action in turn. */
    trials: [scenario: number, slots: [action: number, gap: Gap][]][];
    /** A test that someone else wrote, to be run in place of trials. */
    test?: string;
    /** Also note the subject's lines, and measure its coverage. */
    watch?: boolean;
  };
}

const count = z.int().check(z.minimum(0));
const ratio = z.object({ covered: count, total: count });

export const RACE_OPERATIONS = {
  races: {
    event: z.never(),
    reply: z.object({
      problem: z.nullable(z.string()),
      /** As printed. */
      traces: z.array(z.string()),
      watched: z.optional(
        z.object({
          subject: z.object({ path: z.string(), text: z.string() }),
          /** For each trace and each of its marks: the subject's lines that ran since the mark before, each with its call or 0. */
          lines: z.array(z.array(z.array(z.tuple([count, count])))),
          coverage: z.object({
            covered: z.array(count),
            missed: z.array(count),
            missedBranches: z.array(z.object({ line: count, reason: z.string() })),
            lines: ratio,
            branches: ratio,
          }),
        }),
      ),
    }),
  },
};
