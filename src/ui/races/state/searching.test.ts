import { expect, test } from "vitest";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { builtInRace } from "../../../examples/races";
import { pythonExecutor } from "../../../races/backends/tasks/python";
import { buildScenario } from "../../../races/scenarios/build";
import { Findings } from "../../../races/search/findings";
import { runFromAdapter, scheduleOf } from "../../../races/search/foreign";
import { newWorkspace } from "../../../workspace/schema";
import { startNets } from "../../nets/start";
import { startRaces } from "../start";
import { openRun, searchAtom } from "./searching";
import { setupAtom } from "./setup";

setUpPage();

test("a run in Python is not stamped with the revision of an output that was pasted for Rust", async () => {
  const { netText: text, binding, scripts } = builtInRace("channel");
  const nets = { documents: [{ text, races: binding }], open: 0 };
  firstVisit({ ...newWorkspace([{ path: "a.py", text: "" }], "a.py"), nets });
  startNets(app);
  startRaces(app);
  const { model, revision } = app.get(setupAtom);
  const { report } = new Findings(model);
  app.update(searchAtom, {
    last: { model, revision: "rust", recorded: "pasted", report, only: undefined, isFinished: true },
  });
  const scenario = buildScenario(model, scripts[0]);
  const executor = pythonExecutor(app.sandbox, model, binding);
  const opening = openRun(app, await runFromAdapter(model, executor, scenario, scheduleOf(scenario, [])));
  const stamp = app.get(setupAtom).races.shown?.recording?.revision;
  await opening;
  app.update(searchAtom, { last: undefined, seen: undefined });
  expect(stamp).toBe(revision);
});
