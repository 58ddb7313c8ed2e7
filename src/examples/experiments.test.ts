import { expect, test } from "vitest";
import { changedSince, slotsLeft } from "../paths/experiment/plan";
import { EXPERIMENT_EXAMPLES } from "./catalogue";

test.each(EXPERIMENT_EXAMPLES)(
  "$name is a whole run of the model in its title, with every reply",
  async ({ title, load }) => {
    const { experiment, files } = await load();
    if (!experiment) throw new Error("It holds no experiment.");
    expect(title).toContain(experiment.model.split("-")[0]);
    expect([slotsLeft(experiment), changedSince(experiment, files)]).toEqual([[], []]);
    for (const { strategy, exchanges } of experiment.suites) {
      expect(exchanges.length > 0).toBe(strategy !== "solver");
      for (const { reply, tokens } of exchanges) expect(reply && tokens?.output).toBeGreaterThan(0);
    }
  },
);
