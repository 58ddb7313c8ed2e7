import { expect, test } from "vitest";
import { rowsOf } from "../paths/experiment/metrics";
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

test("the run bears out the answers of the lesson on prompts, and holds no source but ours", async () => {
  const { experiment, files } = await EXPERIMENT_EXAMPLES[0].load();
  const rows = Object.fromEntries(rowsOf(experiment, false).map((row) => [row.strategy, row]));
  expect(rows.symprompt.shares.line).toBeLessThan(rows.baseline.shares.line);
  expect(rows.context.shares.branch).toBeGreaterThan(rows.baseline.shares.branch);
  expect(rows.context.shares.branch).toBeLessThan(rows.baseline.intervals.branch[1]);
  const copied = experiment.suites.find(
    (each) => each.function === "Docstring.returns" && each.strategy === "symprompt",
  );
  expect(new Set(copied.exchanges.map(({ tests }) => tests[0].verdict)).size).toBe(1);

  expect(files.map(({ path }) => path)).toEqual(["durations.py"]);
  for (const { exchanges } of experiment.suites.filter(({ file }) => file !== "durations.py"))
    for (const { prompt } of exchanges)
      expect(prompt.split("```")[1]).toMatch(/^python\n(# Left out here: .*\n)+$/);
});
