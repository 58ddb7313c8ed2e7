import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";

export const COMMAND = resolve("bin/pathwise.js");

export interface Finished {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs the built command. It does not block, so a server in the test can answer it. */
export async function pathwise(folder: string, args: string, env: NodeJS.ProcessEnv = {}): Promise<Finished> {
  const child = spawn(process.execPath, [COMMAND, ...args.split(" ")], {
    cwd: folder,
    // Playwright forces colour, and Node warns on standard error if NO_COLOR is set too.
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}
