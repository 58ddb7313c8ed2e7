// npm runs this before it packs, links or installs Pathwise, and also after any install in a clone.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./steps.js";

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";

/**
 * @param {string} path
 * @returns {boolean}
 */
const isRoot = (path) => existsSync(path) && realpathSync(path) === realpathSync(ROOT);

/**
 * For `npm install --global GIT_URL`, npm installs its temporary clone's packages globally too. That
 * turns the folder that it made for Pathwise into a link to the clone, which it then deletes.
 * @returns {void}
 */
function restoreGlobalFolder() {
  for (const packages of ["lib/node_modules", "node_modules"]) {
    const link = join(env.npm_config_global_prefix ?? "", packages, "pathwise");
    if (!isRoot(link)) continue;
    unlinkSync(link);
    mkdirSync(link);
  }
}

/** @returns {never} */
function build() {
  // The build may run `npm ci`, which must not take over the flags of the command that is waiting for it.
  const flags = /^npm_config_(global|location|dry_run|json|omit)$/i;
  const { status } = spawnSync(process.execPath, [join(ROOT, "scripts/tasks.js"), "build"], {
    // Scripts read the tarball's name from the standard output of `npm pack`.
    stdio: ["ignore", process.stderr, process.stderr],
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !flags.test(name))),
  });
  process.exit(status ?? 1);
}

const isInClone = isRoot(env.npm_config_local_prefix ?? "");
const isHandedOn = isGlobal || ["pack", "publish", "link"].includes(env.npm_command ?? "");

// From a git URL it is run twice: for the install in the temporary clone, and then for the packing.
if (isInClone && env._PACOTE_NO_PREPARE_) restoreGlobalFolder();
else if (!isInClone || isHandedOn) build();
