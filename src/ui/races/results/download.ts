import { baseName } from "../../../base/file-paths";
import { contentOf } from "../../../project/file-bytes";
import { exportTest, testNameOf } from "../../../races/backends/tasks/export";
import type { JudgedRun } from "../../../races/search/types";
import type { App } from "../../kit/app";
import { notify, showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { downloadReproducer } from "../rust/projects";
import { setupAtom } from "../state/setup";

function downloadModules(app: App): void {
  for (const file of app.get(setupAtom).binding.files) download(baseName(file.path), contentOf(file));
}

export function downloadTest(app: App, run: JudgedRun): void {
  const { model, binding, language } = app.get(setupAtom);
  if (language === "rust") return void downloadReproducer(app, run);
  if (!model) return;
  try {
    download(`${testNameOf(model, run)}.py`, exportTest(model, binding, run));
    const needed = binding.files.map(({ path }) => path).join(", ");
    if (needed)
      notify(app, `Run it with pytest, in a folder that holds ${needed}.`, {
        label: "Download the subject",
        run: () => downloadModules(app),
      });
  } catch (error) {
    showError(app, error);
  }
}
