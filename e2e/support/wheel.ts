import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../../scripts/steps.js";
import { findPython } from "../../scripts/versions.js";

export const STRING_UTILS = "python_string_utils-1.0.0-py3-none-any.whl";
export const FLUTILS = "flutils-0.7-py3-none-any.whl";

/** A real package from PyPI, fetched once. */
function fetchWheel(name: string, sha256: string): Buffer {
  const folder = join(CACHE, "test-wheels");
  const path = join(folder, name);
  if (!existsSync(path)) {
    const options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder];
    execFileSync(findPython(), ["-m", "pip", "download", ...options, name.split("-", 2).join("==")]);
  }
  const wheel = readFileSync(path);
  if (createHash("sha256").update(wheel).digest("hex") !== sha256)
    throw new Error(`${path} has the wrong hash.`);
  return wheel;
}

export function stringUtilsWheel(): Buffer {
  return fetchWheel(STRING_UTILS, "f1a88700baf99db1a9b6953f44181ad9ca56623c81e257e6009707e2e7851fa4");
}

/** It holds `exists_as`, the running example of the SymPrompt paper. */
export function flutilsWheel(): Buffer {
  return fetchWheel(FLUTILS, "185943439de40f96c9c166c106a8962704cc19433356a0b3c135d9816e2e0c81");
}
