// The versions of Node and Python that the set-up needs. Plain JavaScript, because it runs before anything is installed.

import { spawnSync } from "node:child_process";

/** @typedef {{ minor: number, purpose: string }} PythonNeed the oldest Python 3 that will do for a purpose */

/** @type {PythonNeed} */
const TO_BUILD = { minor: 9, purpose: "to fetch pytest and coverage.py" };
/** @type {PythonNeed} The packages of src/python/tools.txt ask for it. */
export const TO_LINT = { minor: 11, purpose: "to run Ruff and mypy" };

const PYTHON_NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];

/**
 * @param {string} problem
 * @returns {never}
 */
function stop(problem) {
  console.error(problem);
  process.exit(1);
}

/**
 * Ends this process unless Node is one that Vite runs on, as `engines` in package.json says too.
 * @returns {void}
 */
export function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  stop(
    `Pathwise needs Node 22.12 or later, or Node 20 from 20.19, but this is Node ${process.versions.node}. Install a newer one, then try again.`,
  );
}

/**
 * @param {string} python
 * @param {string[]} modules
 * @returns {{ major: number, minor: number, hasModules: boolean } | undefined} nothing if it does not run
 */
function inspect(python, modules) {
  const script = [
    "import sys, importlib.util",
    "print(*sys.version_info[:2], int(all(map(importlib.util.find_spec, sys.argv[1:]))))",
  ].join("\n");
  const { status, stdout } = spawnSync(python, ["-c", script, ...modules], { encoding: "utf8" });
  if (status !== 0) return undefined;
  const [major = 0, minor = 0, hasModules] = stdout.split(" ").map(Number);
  return { major, minor, hasModules: hasModules === 1 };
}

/**
 * @param {PythonNeed} [need]
 * @returns {string} a Python that is new enough and has pip. If there is none, this process ends.
 */
export function findPython({ minor, purpose } = TO_BUILD) {
  const unfit = [];
  for (const name of PYTHON_NAMES) {
    const found = inspect(name, ["pip"]);
    if (!found) continue;
    if (found.minor < minor) unfit.push(`${name} is Python ${found.major}.${found.minor}`);
    else if (!found.hasModules) unfit.push(`${name} has no pip`);
    else return name;
  }
  return stop(
    `Pathwise needs Python 3.${minor} or later, with pip, ${purpose}, but ${unfit[0] ?? "there is no Python 3 on PATH"}. Install one, then try again.`,
  );
}

export const NO_NATIVE_PYTHON =
  "There is no native Python 3.14 with pytest and coverage, so the tests that need one are skipped. Name one in PATHWISE_NATIVE_PYTHON.";

/** @returns {string | undefined} CPython 3.14 outside Pyodide, with pytest and coverage.py, if this machine has one */
export function findNativePython() {
  /** @param {string} python */
  const fits = (python) => {
    const found = inspect(python, ["pytest", "coverage"]);
    return found?.minor === 14 && found.hasModules;
  };
  const named = process.env.PATHWISE_NATIVE_PYTHON;
  if (named && !fits(named))
    throw new Error(`PATHWISE_NATIVE_PYTHON (${named}) is not Python 3.14 with pytest and coverage.`);
  return named || ["python3.14", "python3"].find(fits);
}
