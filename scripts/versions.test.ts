import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inFolder } from "../test/native";

/** Runs Node with nothing on PATH but these Pythons, each given as its version and whether it has pip. */
function runWith(pythons: Record<string, string>, ...args: string[]) {
  const scripts = Object.entries(pythons).map(([name, answer]) => [name, `#!/bin/sh\necho ${answer}\n`]);
  return inFolder(Object.fromEntries(scripts), (folder) => {
    for (const name of readdirSync(folder)) chmodSync(join(folder, name), 0o755);
    return spawnSync(process.execPath, args, { env: { PATH: folder }, encoding: "utf8" });
  });
}

const evaluating = (code: string) => [
  "--input-type=module",
  "--eval",
  `import * as versions from "./scripts/versions.js"; ${code}`,
];

const withShell = test.skipIf(process.platform === "win32");

withShell.each([
  [{ python3: "3 9 1" }, "python3 is Python 3.9"],
  [{ python3: "3 12 0" }, "python3 has no pip"],
  [{}, "there is no Python 3 on PATH"],
])("lint stops at once on %o", async (pythons, cause) => {
  const { status, stderr } = await runWith(pythons, "scripts/tasks.js", "lint");
  expect(stderr).toBe(
    `Pathwise needs Python 3.11 or later, with pip, to run Ruff and mypy, but ${cause}. Install one, then try again.\n`,
  );
  expect(status).toBe(1);
});

withShell("an old Python will do for the build, and a newer one beside it is found for lint", async () => {
  const code = "console.log(versions.findPython(), versions.findPython(versions.TO_LINT))";
  const { stdout } = await runWith({ python3: "3 9 1", "python3.12": "3 12 1" }, ...evaluating(code));
  expect(stdout).toBe("python3 python3.12\n");
});

test.each([
  ["18.20.4", false],
  ["20.18.3", false],
  ["20.19.0", true],
  ["21.7.3", false],
  ["22.11.0", false],
  ["22.12.0", true],
  ["24.0.0", true],
])("Node %s will do: %s", async (version, willDo) => {
  const pretend = `Object.defineProperty(process.versions, "node", { value: "${version}" });`;
  const { status, stderr } = await runWith({}, ...evaluating(`${pretend} versions.checkNode()`));
  expect([status, stderr.includes(`but this is Node ${version}.`)]).toEqual([willDo ? 0 : 1, !willDo]);
});
