import { spawn } from "node:child_process";
import {
  accessSync,
  constants,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join, resolve } from "node:path";
import { UserError } from "../../base/errors";
import type { ProjectFile } from "../../project/project";
import type { Diagnostic, Ended, Program } from "../../races/backends/tokio/cargo";
import { fileError, save } from "../files";

const BUILD_SECONDS = 600;
const MAX_OUTPUT = 64 * 2 ** 20;
const MAX_DIAGNOSTICS = 8;
const STALE_MILLISECONDS = 24 * 3600_000;
const FOR_PROGRAMS = /^(PATH|TMPDIR|TEMP|TMP|SYSTEMROOT)$/i;
/** Where the toolchain is, and how the registry is reached. */
const FOR_CARGO = new RegExp(
  `${FOR_PROGRAMS.source}|^(${[
    "HOME|USERPROFILE|APPDATA|LOCALAPPDATA|PATHEXT|COMSPEC|SYSTEMDRIVE|PROGRAM(DATA|FILES.*)|INCLUDE|LIB",
    "SDKROOT|DEVELOPER_DIR|RUSTUP_(HOME|TOOLCHAIN|AUTO_INSTALL)|CARGO_(HOME|BUILD_JOBS|HTTP_\\w+|NET_\\w+)",
    "(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE",
  ].join("|")})$`,
  "i",
);

/** Passes on only the variables that are named, so neither the key nor any other secret of the caller's is inherited. */
function environment(allowed: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => allowed.test(name)));
}

function cannotStart(file: string, error: NodeJS.ErrnoException): UserError {
  if (file !== "cargo" || !["ENOENT", "EACCES"].includes(error.code ?? ""))
    return fileError("run", file, error);
  return new UserError("Testing Rust needs cargo, which is not on PATH. Install it from https://rustup.rs.");
}

function execute(
  file: string,
  args: string[],
  {
    seconds,
    ...options
  }: { cwd: string; env: NodeJS.ProcessEnv; input?: string; seconds?: number; signal?: AbortSignal },
): Promise<Ended> {
  return new Promise((resolve, reject) => {
    const child = spawn(file, args, { ...options, killSignal: "SIGKILL" });
    // Node's own `timeout` would keep the command alive after a program that could not start.
    if (seconds) setTimeout(() => child.kill("SIGKILL"), seconds * 1000).unref();
    const ended: Ended = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const)
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        if (ended[stream].length < MAX_OUTPUT) ended[stream] += text;
        else child.kill("SIGKILL");
      });
    // It may end before it has read all.
    child.stdin.on("error", () => {}).end(options.input);
    child.on("error", (error) => reject(options.signal?.aborted ? error : cannotStart(file, error)));
    child.on("close", (status, signal) =>
      resolve({ ...ended, failure: signal ?? (status ? `status ${status}` : undefined) }),
    );
  });
}

/** The folder is the user's own, since cargo heeds the settings of any folder above a project. */
function cacheFolder(): string {
  const { PATHWISE_CACHE: given, XDG_CACHE_HOME: caches = "" } = process.env;
  const root = given
    ? resolve(given)
    : join(isAbsolute(caches) ? caches : join(homedir(), ".cache"), "pathwise");
  const folder = join(root, "cargo");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch {
    throw new UserError(`Cannot compile in ${folder}. Set PATHWISE_CACHE to a folder that you can write to.`);
  }
}

function removeFrom(folder: string, isDone: (path: string) => boolean): void {
  try {
    for (const path of readdirSync(folder).map((name) => join(folder, name)))
      if (isDone(path)) rmSync(path, { recursive: true, force: true });
  } catch {
    // It is only tidying, and another run may be doing the same.
  }
}

function diagnosticsIn(stderr: string): Diagnostic[] {
  const found = stderr.matchAll(/^(.+?\.rs):(\d+):\d+: (error.*)$/gm);
  return Array.from(found, ([, path = "", line, message = ""]) => ({
    path: path.replaceAll("\\", "/"),
    line: Number(line),
    message,
  })).slice(0, MAX_DIAGNOSTICS);
}

async function build(cwd: string, target: string, signal?: AbortSignal): Promise<Ended> {
  const options = { cwd, env: environment(FOR_CARGO), seconds: BUILD_SECONDS, signal };
  const args = ["build", "--quiet", "--color=never", "--message-format=short", "--target-dir", target];
  // Once Tokio has been fetched, no registry is needed.
  const offline = await execute("cargo", [...args, "--offline"], options);
  if (!offline.failure || diagnosticsIn(offline.stderr).length > 0) return offline;
  rmSync(join(cwd, "Cargo.lock"), { force: true });
  return execute("cargo", args, options);
}

/**
 * Compiles a project. Tokio's build is kept for the next time. The project's own is not, and each has a name
 * of its own, so no run can get another's program. It throws `UserError` if the fault is not in the code.
 */
export async function compile(files: ProjectFile[], signal?: AbortSignal): Promise<Program | Diagnostic[]> {
  const cache = cacheFolder();
  const target = join(cache, "target");
  removeFrom(cache, (path) => path !== target && statSync(path).mtimeMs < Date.now() - STALE_MILLISECONDS);
  const folder = mkdtempSync(join(cache, "races_"));
  const name = basename(folder).toLowerCase();
  const suffix = process.platform === "win32" ? ".exe" : "";
  const program = join(folder, `races${suffix}`);
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    for (const { path, text } of files)
      save(
        join(folder, path),
        path === "Cargo.toml" ? text.replace(/^name = .*/m, `name = "${name}"`) : text,
      );
    const { failure, stderr } = await build(folder, target, signal);
    if (failure) {
      remove();
      const diagnostics = diagnosticsIn(stderr);
      if (diagnostics.length > 0 && diagnostics.every(({ path }) => path.startsWith("src/")))
        return diagnostics;
      throw new UserError(`cargo failed (${failure}):\n${stderr.trim().split("\n").slice(-12).join("\n")}`);
    }
    copyFileSync(join(target, "debug", name + suffix), program);
  } catch (error) {
    remove();
    throw error;
  } finally {
    for (const part of ["", "deps", ".fingerprint"])
      removeFrom(join(target, "debug", part), (path) => basename(path).includes(name));
  }
  const env = environment(FOR_PROGRAMS);
  return { run: (input, signal) => execute(program, [], { cwd: folder, env, input, signal }), remove };
}
