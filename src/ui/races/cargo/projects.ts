import { proxy } from "comlink";
import { callWorker } from "../../../base/worker";
import type { ProjectFile } from "../../../project/project";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { App } from "../../kit/app";
import { netPanesAtom } from "../../nets/state/panes";
import { runJob, showStatus } from "../../workspace/jobs";
import { downloadFolder } from "../results/download";
import { setupAtom } from "../state/setup";
import type { writeProject } from "./project-worker";

const JOB = { owner: "races", status: "Writing the project" } as const;
const RUN_COMMAND = "cargo run > runs.txt";

/** Downloads a project of the `own` scenarios, and of `count` derived ones. */
export function downloadScenarios(app: App, own: Scenario[], count: number): Promise<void> {
  app.update(netPanesAtom, { lower: "races" });
  return runJob(app, JOB, async (signal) => {
    const { model, binding } = app.get(setupAtom);
    if (!model) return;
    const { source } = model.net;
    const worker = new Worker(new URL("./project-worker.ts", import.meta.url), { type: "module" });
    const onStatus = proxy((status: string) => showStatus(app, status));
    const files = await callWorker<typeof writeProject, ProjectFile[]>(worker, signal, (write) =>
      write(source, binding, own, count, onStatus),
    );
    const words = (source.name ?? "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    await downloadFolder(
      app,
      [...words.slice(0, 6), count > 0 ? "races" : "scenario"].join("-"),
      files,
      RUN_COMMAND,
    );
  });
}

export function downloadLlmTest(app: App, scenario: Scenario, test: string): Promise<void> {
  return runJob(app, JOB, async () => {
    const { model, binding } = app.get(setupAtom);
    if (!model) return;
    const { llmTestProject } = await import("../../../races/backends/tokio/project");
    await downloadFolder(app, "test_scenario", llmTestProject(model, binding, scenario, test), RUN_COMMAND);
  });
}
