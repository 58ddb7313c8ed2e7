import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { findPython } from "../scripts/steps.js";

function works(python: string): boolean {
  return (
    spawnSync(python, ["-c", "import sys, pytest, coverage; assert sys.version_info[:2] == (3, 14)"])
      .status === 0
  );
}

const named = process.env.PATHWISE_NATIVE_PYTHON;
if (named && !works(named))
  throw new Error(`PATHWISE_NATIVE_PYTHON (${named}) is not Python 3.14 with pytest and coverage.`);

/** CPython 3.14 outside Pyodide, with pytest and coverage.py, if this machine has one. */
export const nativePython = named || ["python3.14", "python3"].find(works);

export const NO_NATIVE_PYTHON =
  "There is no native Python 3.14 with pytest and coverage to compare with, so those checks are skipped. Name one in PATHWISE_NATIVE_PYTHON.";

/** Lays files out in a folder that lasts as long as `work`. */
export async function inFolder<T>(
  files: Record<string, string | Uint8Array>,
  work: (folder: string) => T | Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "pathwise-"));
  try {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Each file's bytes, and each folder, by its path. */
export function contentsOf(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return Object.fromEntries(
    entries.map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(folder, path), entry.isFile() ? readFileSync(path, "latin1") : "(not a file)"];
    }),
  );
}

/** Runs `python -m ...` natively, with a scratch home. Without a native 3.14, plain pytest comes from the linters' folder. */
export function runNative(
  folder: string,
  args: string[],
  env: NodeJS.ProcessEnv = {},
): { status: number | null; output: string } {
  const tools = nativePython ? {} : { PYTHONPATH: join(process.cwd(), ".cache/python-tools") };
  const home = mkdtempSync(join(tmpdir(), "pathwise-home-"));
  const { status, stdout, stderr } = spawnSync(nativePython ?? findPython(), ["-m", ...args], {
    cwd: folder,
    encoding: "utf8",
    env: {
      ...process.env,
      HOME: home,
      USERPROFILE: home,
      PYTHONDONTWRITEBYTECODE: "1",
      PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
      ...tools,
      ...env,
    },
  });
  rmSync(home, { recursive: true, force: true });
  return { status, output: stdout + stderr };
}
