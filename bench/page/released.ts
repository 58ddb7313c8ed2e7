import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { CACHE } from "../../scripts/steps.js";

const VERSION_1 = "34be041";

/** The page of version 1. It is built from git's history the first time. */
export function releasedSite(): RequestListener {
  const cwd = join(CACHE, "released");
  if (!existsSync(join(cwd, "dist/index.html"))) {
    mkdirSync(cwd, { recursive: true });
    const input = execFileSync("git", ["archive", VERSION_1], { maxBuffer: Infinity });
    execFileSync("tar", ["x"], { cwd, input });
    execFileSync("npm", ["run", "build"], { cwd, stdio: "inherit" });
  }
  return sirv(join(cwd, "dist"), { etag: true });
}
