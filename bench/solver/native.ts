import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/steps.js";
import type { ProjectFile } from "../../src/project/project";

const PEERS = ["pynguin==0.48.0", "crosshair-tool==0.0.117", "coverage==7.18.0", "setuptools<81"];
/** In whatever version pip gives a user today, which need not be the shelf's. */
const LIBRARIES = ["numpy", "pydantic", "requests", "click", "flask"];
const NOBODY = 65_534;

/** Outside the checkout, so that the unprivileged user can read it. */
const ENVIRONMENT = join(tmpdir(), "pathwise-bench-peers");
export const PYTHON = join(ENVIRONMENT, "bin/python");

export function installPeers(): void {
  if (existsSync(join(ENVIRONMENT, "bin/flask"))) return;
  execFileSync(process.env.PATHWISE_NATIVE_PYTHON ?? "python3.14", ["-m", "venv", ENVIRONMENT]);
  execFileSync(PYTHON, ["-m", "pip", "install", "--quiet", ...PEERS, ...LIBRARIES], { stdio: "inherit" });
}

export interface Folder {
  /** Runs Python there, and gives what it printed. It is killed after `seconds`. */
  python(args: string[], seconds: number): Promise<string>;
  read(path: string): string | undefined;
}

/** The peers call code natively with made-up arguments, so under root they run as nobody. */
export async function inScratch<T>(files: ProjectFile[], work: (folder: Folder) => Promise<T>): Promise<T> {
  const cwd = mkdtempSync(join(tmpdir(), "pathwise-bench-"));
  chmodSync(cwd, 0o777);
  const scorer = { path: "bench_score.py", text: readFileSync(join(ROOT, "bench/solver/score.py"), "utf8") };
  for (const { path, text } of [...files, scorer]) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  mkdirSync(join(cwd, "tmp"));
  chmodSync(join(cwd, "tmp"), 0o777);
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: cwd,
    TMPDIR: join(cwd, "tmp"),
    PYTHONPATH: cwd,
    PYNGUIN_DANGER_AWARE: "1",
    PYTHONDONTWRITEBYTECODE: "1",
  };
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

  const python: Folder["python"] = async (args, seconds) => {
    const child = spawn(PYTHON, args, {
      cwd,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
      ...user,
    });
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    const killGroup = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {}
    };
    const timer = setTimeout(killGroup, seconds * 1000);
    child.on("exit", killGroup);
    await once(child, "close");
    clearTimeout(timer);
    return output;
  };
  try {
    return await work({
      python,
      read: (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : undefined),
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
