import { baseName } from "../../../base/file-paths";
import { contentOf } from "../../../project/file-bytes";
import { exportTest, testNameOf } from "../../../races/backends/tasks/export";
import type { JudgedRun } from "../../../races/search/types";
import { notify, showError } from "../../kit/messages";
import { download } from "../../kit/transfer";
import { downloadReproducer } from "../rust/projects";
import { useSetup } from "../state/setup";

function downloadModules(): void {
  for (const file of useSetup.getState().binding.files) download(baseName(file.path), contentOf(file));
}

export function downloadTest(run: JudgedRun): void {
  const { model, binding, language } = useSetup.getState();
  if (language === "rust") return void downloadReproducer(run);
  if (!model) return;
  try {
    download(`${testNameOf(model, run)}.py`, exportTest(model, binding, run));
    const needed = binding.files.map(({ path }) => path).join(", ");
    if (needed)
      notify(`Run it with pytest, in a folder that holds ${needed}.`, {
        label: "Download the subject",
        run: downloadModules,
      });
  } catch (error) {
    showError(error);
  }
}
