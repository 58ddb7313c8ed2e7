import { baseName } from "../../../base/file-paths";
import { contentOf } from "../../../project/file-bytes";
import type { ProjectFile } from "../../../project/project";
import { testNameOf } from "../../../races/search/findings";
import type { JudgedRun } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { notify, showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { setupAtom } from "../state/setup";

/** Downloads NAME.zip, which unpacks to a folder of that name. */
export async function downloadFolder(
  app: App,
  name: string,
  files: ProjectFile[],
  command: string,
): Promise<void> {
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
    notify(
      app,
      `Run it with ${testCommand}, in a folder that holds ${needed.map(({ path }) => path).join(", ")}.`,
      {
        label: "Download the subject",
        run() {
          for (const file of needed) download(baseName(file.path), contentOf(file));
        },
      },
    );
  } catch (error) {
    showError(app, error);
  }
}
