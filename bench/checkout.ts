import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../scripts/steps.js";

/** The folder of an earlier commit, as a baseline. It is built from git's history the first time. */
export function builtAt(revision: string): string {
  // A name such as `main` moves, and the folder must not outlast it.
  const commit = execFileSync("git", ["rev-parse", "--verify", `${revision}^{commit}`], {
    encoding: "utf8",
  }).trim();
  const cwd = join(CACHE, "commits", commit);
  if (!existsSync(join(cwd, "dist/index.html"))) {
    mkdirSync(cwd, { recursive: true });
    const input = execFileSync("git", ["archive", commit], { maxBuffer: Infinity });
    execFileSync("tar", ["x"], { cwd, input });
    execFileSync("npm", ["run", "build"], { cwd, stdio: "inherit" });
  }
  return cwd;
}
