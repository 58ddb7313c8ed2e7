import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

export const hasCargo = spawnSync("cargo", ["--version"]).status === 0;
export const hasClippy = spawnSync("cargo", ["clippy", "--version"]).status === 0;
export const NO_CARGO = "There is no cargo on PATH, so the tests that compile Rust are skipped.";

/** The tests keep Tokio's builds here, and leave the user's own cache alone. */
export const CARGO_CACHE = resolve(".cache");

/** Runs cargo as a user would, in a project that Pathwise wrote. */
export function runCargo(folder: string, ...args: string[]): { status: number | null; output: string } {
  const env = { ...process.env, CARGO_TARGET_DIR: resolve(CARGO_CACHE, "cargo/target") };
  const { status, stdout, stderr } = spawnSync("cargo", args, { cwd: folder, encoding: "utf8", env });
  return { status, output: stderr + stdout };
}
