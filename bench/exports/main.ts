// Generates tests for every module of some packages, and runs them natively among decoy files.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../../scripts/steps.js";
import { contentsOf, NO_NATIVE_PYTHON, nativePython } from "../../test/native";

const ZONES = ["America/Los_Angeles", "Asia/Kathmandu"];
const NOBODY = 65_534;
const DECOYS =
  "a b c 0 1 a.txt data build/x dist/x logs/a.log .cache/x .config/x .local/share/x .bashrc .env".split(" ");

const { values: flags, positionals: packages } = parseArgs({
  allowPositionals: true,
  options: { budget: { type: "string", default: "1" }, keep: { type: "string" } },
});
if (!nativePython) throw new Error(NO_NATIVE_PYTHON);
const python = nativePython;

/** The usual names, and each string of the package that could name a file. */
function layDecoys(folder: string, sources: string[]): void {
  const named = sources.flatMap((text) =>
    [...text.matchAll(/["'](?:~\/)?([\w.-]+(?:\/[\w.-]+)*)["']/g)].map(([, name = ""]) => name),
  );
  // Python and pytest would take these for their own.
  const harmless = named.filter((name) => !/\.\.|^\.$|\.(py[cdw]?|so|toml|ini|cfg)$/.test(name));
  for (const name of [...DECOYS, ...harmless]) {
    try {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), "decoy", { flag: "wx" });
    } catch {
      // The name is taken.
    }
  }
}

function generate(work: string, module: string): void {
  const out = `test_${module.replaceAll("/", "_")}`;
  const command = [join(ROOT, "bin/pathwise.js"), "generate", module, "--out", out, "--budget", flags.budget];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: work, encoding: "utf8" });
  const remarks = stderr.split("\n").filter((line) => /no test|Left out/.test(line) || status !== 0);
  for (const line of remarks.slice(status === 0 ? 0 : -2)) if (line) console.error(`${module}: ${line}`);
}

function runAmongDecoys(generated: string, sources: string[], zone: string): string {
  const scratch = mkdtempSync(join(tmpdir(), "pathwise-bench-"));
  const [work = "", home = "", temporary = ""] = ["work", "home", "temporary"].map((name) =>
    join(scratch, name),
  );
  cpSync(generated, work, { recursive: true });
  for (const folder of [work, home, temporary]) layDecoys(folder, sources);
  const isRoot = process.getuid?.() === 0;
  if (isRoot) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, scratch]);
  const before = contentsOf(scratch);
  const options = ["-q", "-pno:cacheprovider", "--tb=short", `--basetemp=${join(scratch, "pytest")}`];
  const tests = Object.keys(contentsOf(generated)).filter((path) => /^test_[^/]*\.py$/.test(path));
  const { status, stdout } = spawnSync(python, ["-B", "-m", "pytest", ...options, ...tests], {
    cwd: work,
    encoding: "utf8",
    env: { PATH: "/usr/bin:/bin", HOME: home, TMPDIR: temporary, TZ: zone, XDG_CACHE_HOME: `${home}/.cache` },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  });
  rmSync(join(scratch, "pytest"), { recursive: true, force: true });
  const after = contentsOf(scratch);
  rmSync(scratch, { recursive: true });
  const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  if (status !== 0 || changed.length > 0) {
    console.error(stdout, changed);
    process.exitCode = 1;
  }
  return `${stdout.trim().split("\n").at(-1)}; ${changed.length} of ${Object.keys(before).length} files changed`;
}

for (const name of packages) {
  const work = mkdtempSync(join(flags.keep ?? tmpdir(), `${name.replace(/\W/g, "_")}-`));
  const install = [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-compile",
    "--root-user-action=ignore",
    "--target",
    work,
  ];
  execFileSync(python, [...install, "--no-deps", name]);
  const modules = Object.keys(contentsOf(work)).filter((path) => /^(?!bin\/|tests?\/).*\.py$/.test(path));
  execFileSync(python, [...install, "--upgrade", name]);
  const sources = modules.map((path) => readFileSync(join(work, path), "utf8"));
  for (const [index, module] of modules.entries())
    if (/\bdef /.test(sources[index] ?? "")) generate(work, module);
  for (const zone of ZONES) console.log(`${name}, ${zone}: ${runAmongDecoys(work, sources, zone)}`);
  if (!flags.keep) rmSync(work, { recursive: true });
}
