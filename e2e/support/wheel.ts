import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE, findPython } from "../../scripts/steps.js";

export const STRING_UTILS = "python_string_utils-1.0.0-py3-none-any.whl";
const SHA256 = "f1a88700baf99db1a9b6953f44181ad9ca56623c81e257e6009707e2e7851fa4";

/** A real package from PyPI, fetched once. */
export function stringUtilsWheel(): Buffer {
  const folder = join(CACHE, "test-wheels");
  const path = join(folder, STRING_UTILS);
  if (!existsSync(path)) {
    const options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder];
    execFileSync(findPython(), ["-m", "pip", "download", ...options, "python-string-utils==1.0.0"]);
  }
  const wheel = readFileSync(path);
  if (createHash("sha256").update(wheel).digest("hex") !== SHA256)
    throw new Error(`${path} has the wrong hash.`);
  return wheel;
}
