// Plain JavaScript, because it runs before anything is installed.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CACHE = join(ROOT, ".cache");

/**
 * Runs a command in the project's root, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {void}
 */
export function run(command, args, env = {}) {
  const shell = process.platform === "win32" && command === "npm";
  const { status, error } = spawnSync(command, args, {
    cwd: ROOT,
    stdio: "inherit",
    shell,
    env: { ...process.env, ...env },
  });
  if (status === 0) return;
  console.error(`\nFailed: ${[command, ...args].join(" ")}${error ? `\n${error.message}` : ""}`);
  process.exit(status ?? 1);
}

/**
 * Runs a tool that an npm package provides.
 * @param {string} name the package
 * @param {string[]} args
 * @returns {void}
 */
export function runPackage(name, args) {
  const folder = join(ROOT, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  run(process.execPath, [join(folder, typeof bin === "string" ? bin : Object.values(bin)[0]), ...args]);
}

/** @returns {string} a Python 3 that has pip */
export function findPython() {
  const found = ["python3", "python", "py"].find(
    (name) => spawnSync(name, ["-m", "pip", "--version"]).status === 0,
  );
  if (found) return found;
  console.error(
    "Pathwise needs Python 3 with pip to fetch pytest and coverage.py. Install it, then try again.",
  );
  process.exit(1);
}

export const NO_NATIVE_PYTHON =
  "There is no native Python 3.14 with pytest and coverage, so the tests that need one are skipped. Name one in PATHWISE_NATIVE_PYTHON.";

/** @returns {string | undefined} CPython 3.14 outside Pyodide, with pytest and coverage.py, if this machine has one */
export function findNativePython() {
  const check = [
    "import importlib.util, sys",
    "assert sys.version_info[:2] == (3, 14) and all(map(importlib.util.find_spec, ['pytest', 'coverage']))",
  ];
  /** @param {string} python */
  const works = (python) => spawnSync(python, ["-c", check.join("\n")]).status === 0;
  const named = process.env.PATHWISE_NATIVE_PYTHON;
  if (named && !works(named))
    throw new Error(`PATHWISE_NATIVE_PYTHON (${named}) is not Python 3.14 with pytest and coverage.`);
  return named || ["python3.14", "python3"].find(works);
}

/**
 * @param {string[]} inputs files and folders, from the project's root
 * @returns {string}
 */
function fingerprint(inputs) {
  const hash = createHash("sha256");
  /** @param {string} path */
  const add = (path) => {
    if (!statSync(path).isDirectory()) hash.update(path.slice(ROOT.length)).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) if (name !== "__pycache__") add(join(path, name));
  };
  for (const input of inputs) add(join(ROOT, input));
  return hash.digest("hex").slice(0, 16);
}

/**
 * Does a step unless its output is there and its inputs are as they were the last time.
 * @param {{ name: string, inputs: string[], output: string }} step
 * @param {() => void | Promise<void>} work
 * @returns {Promise<void>}
 */
export async function whenStale({ name, inputs, output }, work) {
  const stamp = join(CACHE, `${name.replaceAll(" ", "-")}.stamp`);
  const current = fingerprint(inputs);
  if (existsSync(join(ROOT, output)) && existsSync(stamp) && readFileSync(stamp, "utf8") === current) return;
  console.error(`Preparing ${name}...`);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(stamp, "");
  await work();
  writeFileSync(stamp, current);
}
