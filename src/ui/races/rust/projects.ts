import type { ProjectFile } from "../../../project/project";
import { testNameOf } from "../../../races/backends/tasks/export";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { JudgedRun, RustBinding } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { notify } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { runJob, showStatus } from "../../workspace/jobs";
import { converse } from "../state/converse";
import { setupAtom } from "../state/setup";
import type { ProjectReply, ProjectRequest } from "./project-worker";

/** As NAME.zip, which unpacks to a folder of that name. */
async function offer(app: App, name: string, files: ProjectFile[], command: string): Promise<void> {
  const { strToU8, zipSync } = await import("fflate");
  const entries = files.map(({ path, text }) => [`${name}/${path}`, strToU8(text)] as const);
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
  notify(app, `Unpack ${name}.zip, and in its folder run ${command}`);
}

/** These scenarios, and so many derived ones. */
export function downloadScenarios(app: App, own: Scenario[], count: number): Promise<void> {
  return runJob(app, { owner: "races", status: "Writing the project" }, async (signal) => {
    const { model, binding } = app.get(setupAtom);
    if (!model) return;
    const worker = new Worker(new URL("./project-worker.ts", import.meta.url), { type: "module" });
    const request: ProjectRequest = { net: model.net.source, binding, own, count };
    const files = await converse<ProjectReply, ProjectFile[]>(
      worker,
      request,
      signal,
      (reply, resolve, reject) => {
        if ("status" in reply) showStatus(app, reply.status);
        else if ("files" in reply) resolve(reply.files);
        else reject(new Error(reply.error));
      },
    );
    const words = (model.net.source.name ?? "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    await offer(
      app,
      [...words.slice(0, 6), count > 0 ? "races" : "scenario"].join("-"),
      files,
      "cargo run > runs.txt",
    );
  });
}

type Projects = typeof import("../../../races/backends/tokio/project");

function downloadOne(
  app: App,
  write: (projects: Projects, model: ApiModel, binding: RustBinding) => Promise<void>,
): Promise<void> {
  return runJob(app, { owner: "races", status: "Writing the project" }, async () => {
    const { model, binding } = app.get(setupAtom);
    if (model) await write(await import("../../../races/backends/tokio/project"), model, binding);
  });
}

export function downloadForeign(app: App, scenario: Scenario, test: string): Promise<void> {
  return downloadOne(app, ({ foreignProject }, model, binding) =>
    offer(app, "test_scenario", foreignProject(model, binding, scenario, test), "cargo run > runs.txt"),
  );
}

export function downloadReproducer(app: App, run: JudgedRun): Promise<void> {
  return downloadOne(app, ({ reproducerOf }, model, binding) => {
    const name = testNameOf(model, run);
    return offer(app, name, reproducerOf(model, binding, run, name), "cargo test");
  });
}
