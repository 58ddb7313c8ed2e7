import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { nativeLibraries } from "../scripts/native-libraries.js";
import { findNativePython, findPython } from "../scripts/versions.js";

export { NO_NATIVE_PYTHON } from "../scripts/versions.js";

export const nativePython = findNativePython();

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

/** The environment in which native pytest finds the real libraries. */
export async function withRealLibraries(): Promise<NodeJS.ProcessEnv> {
  return { PYTHONPATH: await nativeLibraries(nativePython ?? findPython()) };
}
