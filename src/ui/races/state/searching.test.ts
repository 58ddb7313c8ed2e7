import { expect, test } from "vitest";
import { firstVisit, setUpPage } from "../../../../test/page";
import { builtInRace } from "../../../examples/races";
import { pythonExecutor } from "../../../races/backends/tasks/python";
import { buildScenario } from "../../../races/scenarios/build";
import { Findings } from "../../../races/search/findings";
import { runFromAdapter, scheduleOf } from "../../../races/search/foreign";
import { newWorkspace } from "../../../workspace/schema";
import { sandbox } from "../../workspace/python";
import { openRun, useSearch } from "./searching";
import { useSetup } from "./setup";

setUpPage();

test("a run in Python is not stamped with the revision of an output that was pasted for Rust", async () => {
  const { netText: text, binding, scripts } = builtInRace("channel");
  const nets = { documents: [{ text, races: binding }], open: 0 };
  firstVisit({ ...newWorkspace([{ path: "a.py", text: "" }], "a.py"), nets });
  const { model, revision } = useSetup.getState();
  const { report } = new Findings(model);
  useSearch.setState({
    last: { model, revision: "rust", recorded: "pasted", report, only: undefined, isFinished: true },
  });
  const scenario = buildScenario(model, scripts[0]);
  const executor = pythonExecutor(sandbox, model, binding);
  const opening = openRun(await runFromAdapter(model, executor, scenario, scheduleOf(scenario, [])));
  const stamp = useSetup.getState().races.shown?.recording?.revision;
  await opening;
  useSearch.setState({ last: undefined, seen: undefined });
  expect(stamp).toBe(revision);
});
