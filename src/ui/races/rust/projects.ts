import type { ProjectFile } from "../../../project/project";
import { testNameOf } from "../../../races/backends/tasks/export";
import type { ApiModel } from "../../../races/scenarios/model";
import type { Scenario } from "../../../races/scenarios/scenario";
import type { JudgedRun, RustBinding } from "../../../races/search/types";
import { notify } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { runJob, showStatus } from "../../workspace/jobs";
import { converse } from "../state/converse";
import { useSetup } from "../state/setup";
import type { ProjectReply, ProjectRequest } from "./project-worker";

/** As NAME.zip, which unpacks to a folder of that name. */
async function offer(name: string, files: ProjectFile[], command: string): Promise<void> {
  const { strToU8, zipSync } = await import("fflate");
  const entries = files.map(({ path, text }) => [`${name}/${path}`, strToU8(text)] as const);
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
  notify(`Unpack ${name}.zip, and in its folder run ${command}`);
}

/** These scenarios, and so many derived ones. */
export function downloadScenarios(own: Scenario[], count: number): Promise<void> {
  return runJob("Writing the project", async (signal) => {
    const { model, binding } = useSetup.getState();
    if (!model) return;
    const worker = new Worker(new URL("./project-worker.ts", import.meta.url), { type: "module" });
    const request: ProjectRequest = { net: model.net.source, binding, own, count };
    const files = await converse<ProjectReply, ProjectFile[]>(
      worker,
      request,
      signal,
      (reply, resolve, reject) => {
        if ("status" in reply) showStatus(reply.status);
        else if ("files" in reply) resolve(reply.files);
        else reject(new Error(reply.error));
      },
    );
    const words = (model.net.source.name ?? "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    await offer(
      [...words.slice(0, 6), count > 0 ? "races" : "scenario"].join("-"),
      files,
      "cargo run > runs.txt",
    );
  });
}

type Projects = typeof import("../../../races/backends/tokio/project");

function downloadOne(
  write: (projects: Projects, model: ApiModel, binding: RustBinding) => Promise<void>,
): Promise<void> {
  return runJob("Writing the project", async () => {
    const { model, binding } = useSetup.getState();
    if (model) await write(await import("../../../races/backends/tokio/project"), model, binding);
  });
}

export function downloadForeign(scenario: Scenario, test: string): Promise<void> {
  return downloadOne(({ foreignProject }, model, binding) =>
    offer("test_scenario", foreignProject(model, binding, scenario, test), "cargo run > runs.txt"),
  );
}

export function downloadReproducer(run: JudgedRun): Promise<void> {
  return downloadOne(({ reproducerOf }, model, binding) => {
    const name = testNameOf(model, run);
    return offer(name, reproducerOf(model, binding, run, name), "cargo test");
  });
}
