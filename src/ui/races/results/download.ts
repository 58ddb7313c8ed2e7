import { proxy } from "comlink";
import { baseName } from "../../../base/file-paths";
import { callWorker } from "../../../base/worker";
import { contentOf } from "../../../project/file-bytes";
import type { ProjectFile } from "../../../project/project";
import type { Scenario } from "../../../races/scenarios/scenario";
import { testNameOf } from "../../../races/search/findings";
import type { JudgedRun } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { notify, showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { netPanesAtom } from "../../nets/state/panes";
import { runJob, showStatus } from "../../workspace/jobs";
import type { writeProject } from "../cargo/project-worker";
import { setupAtom } from "../state/setup";

const JOB = { owner: "races", status: "Writing the project" } as const;
const RUN_COMMAND = "cargo run > runs.txt";

/** Downloads NAME.zip, which unpacks to a folder of that name. */
async function downloadFolder(app: App, name: string, files: ProjectFile[], command: string): Promise<void> {
  const { writeZip } = await import("../../../project/archive");
  download(`${name}.zip`, await writeZip(files.map((file) => ({ ...file, path: `${name}/${file.path}` }))));
  notify(app, `Unpack ${name}.zip, and in its folder run ${command}`);
}

/** It is no job, so that a failure can be downloaded while the search goes on. */
export async function downloadTest(app: App, run: JudgedRun): Promise<void> {
  const { model, backend, binding } = app.get(setupAtom);
  if (!model) return;
  try {
    const { exportTest, testPath, testCommand, filesBeside } = await backend.load();
    const name = testNameOf(model, run);
    const exported = exportTest(model, binding, run, name);
    if (typeof exported !== "string") return await downloadFolder(app, name, exported, testCommand);
    download(testPath(name), exported);
    const needed = filesBeside?.(binding) ?? [];
    if (needed.length === 0) return;
    const paths = needed.map(({ path }) => path).join(", ");
    notify(app, `Run it with ${testCommand}, in a folder that holds ${paths}.`, {
      label: "Download the subject",
      run() {
        for (const file of needed) download(baseName(file.path), contentOf(file));
      },
    });
  } catch (error) {
    showError(app, error);
  }
}

/** Downloads a project of the `own` scenarios, and of `count` derived ones. */
export function downloadScenarios(app: App, own: Scenario[], count: number): Promise<void> {
  app.update(netPanesAtom, { lower: "races" });
  return runJob(app, JOB, async (signal) => {
    const { model, binding } = app.get(setupAtom);
    if (!model) return;
    const { source } = model.net;
    const worker = new Worker(new URL("../cargo/project-worker.ts", import.meta.url), { type: "module" });
    const onStatus = proxy((status: string) => showStatus(app, status));
    const files = await callWorker<typeof writeProject, ProjectFile[]>(worker, signal, (write) =>
      write(source, binding, own, count, onStatus),
    );
    const words = (source.name ?? "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const name = [...words.slice(0, 6), count > 0 ? "races" : "scenario"].join("-");
    await downloadFolder(app, name, files, RUN_COMMAND);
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
