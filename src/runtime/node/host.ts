import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { RuntimeHost } from "../channel";

function confinement(runtimeFolder: string): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  return [
    permission,
    `--allow-fs-read=${join(runtimeFolder, "*")}`,
    "--disallow-code-generation-from-strings",
    "--experimental-vm-modules",
    "--no-warnings",
  ];
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/**
 * Runs Python in a child process that may read the runtime's folder and nothing else, write
 * nothing and start nothing. Its environment is empty, and it gives up the network before Python starts.
 */
export function nodeHost(folder: string): RuntimeHost {
  return (receive) => {
    const runtimeFolder = realpathSync(folder);
    const child = spawn(process.execPath, [...confinement(runtimeFolder), join(runtimeFolder, "child.mjs")], {
      cwd: runtimeFolder,
      env: {},
    });
    let complaint = "";
    child.stderr.on("data", (chunk: Buffer) => {
      complaint = (complaint + chunk).slice(-1000);
    });
    createInterface({ input: child.stdout }).on("line", (line) => receive(parseLine(line)));
    child.on("error", ({ message }) => receive({ kind: "crashed", text: message }));
    child.on("close", () => receive({ kind: "crashed", text: `its process ended. ${complaint}`.trim() }));
    // A closed pipe means that the child is gone, which `close` reports.
    child.stdin.on("error", () => {});
    return {
      send: (text) => child.stdin.write(`${text}\n`),
      kill: () => child.kill("SIGKILL"),
    };
  };
}
