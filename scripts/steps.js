// Plain JavaScript, because it runs before anything is installed.

import { execFile, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CACHE = join(ROOT, ".cache");

/** @typedef {{ name: string, command: string, args: string[], env?: NodeJS.ProcessEnv }} Step */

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
 * Runs the steps side by side, and prints a line as each ends, with its output if it failed or had skipped
 * tests to report. Once all have ended, it ends this process if any failed.
 * @param {Step[]} steps
 * @returns {Promise<void>}
 */
export async function runTogether(steps) {
  const start = Date.now();
  const endings = steps.map(async ({ name, command, args, env }) => {
    const options = { cwd: ROOT, env: { ...process.env, ...env }, maxBuffer: Infinity };
    /** @type {[failed: boolean, output: string]} */
    const [failed, output] = await new Promise((resolve) =>
      execFile(command, args, options, (error, stdout, stderr) =>
        resolve([error !== null, stdout + stderr || String(error ?? "")]),
      ),
    );
    console.error(`${failed ? "FAILED" : "passed"}  ${name} (${Math.round((Date.now() - start) / 1000)} s)`);
    if (failed || /\d skipped/.test(output)) console.error(output);
    return failed;
  });
  if ((await Promise.all(endings)).some(Boolean)) process.exit(1);
}

/**
 * @param {string} name an npm package that provides a tool
 * @param {string[]} args
 * @returns {Step}
 */
export function packageStep(name, args) {
  const folder = join(ROOT, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const script = join(folder, typeof bin === "string" ? bin : Object.values(bin)[0]);
  return { name: `${name} ${args[0] ?? ""}`, command: process.execPath, args: [script, ...args] };
}

/**
 * @param {string} name an npm package that provides a tool
 * @param {string[]} args
 * @returns {void}
 */
export function runPackage(name, args) {
  const step = packageStep(name, args);
  run(step.command, step.args);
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
