// The shelf's packages, and pandas, for the native Python. Exported tests are run against these.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CACHE, ROOT, run, whenStale } from "./steps.js";

const PANDAS = "pandas==3.0.2";

/**
 * @param {string} python
 * @returns {Promise<string>} the folder that has them
 */
export async function nativeLibraries(python) {
  const folder = join(CACHE, "native-libraries");
  const inputs = ["src/python/shelf.txt", "scripts/native-libraries.js"];
  await whenStale({ name: "the native libraries", inputs, output: ".cache/native-libraries" }, () => {
    rmSync(folder, { recursive: true, force: true });
    const pins = readFileSync(join(ROOT, "src/python/shelf.txt"), "utf8").match(/^\S+==\S+/gm) ?? [];
    const quiet = ["--quiet", "--disable-pip-version-check", "--root-user-action=ignore"];
    run(python, [
      "-m",
      "pip",
      "install",
      ...quiet,
      "--no-deps",
      "--no-compile",
      "--target",
      folder,
      ...pins,
      PANDAS,
    ]);
  });
  return folder;
}
