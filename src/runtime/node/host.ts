import { spawn, spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { getOrInsert } from "../../base/collections";
import type { RuntimeHost } from "../channel";

const versions = new Map([[process.execPath, process.version]]);

function versionOf(node: string): [major: number, minor: number] {
  const version = getOrInsert(
    versions,
    node,
    () => spawnSync(node, ["--version"], { encoding: "utf8" }).stdout ?? "",
  );
  const [, major, minor] = version.match(/^v(\d+)\.(\d+)/) ?? [];
  return [Number(major), Number(minor)];
}

/** Threads need WebAssembly's stack switching. */
export function canRunThreads(node = process.execPath): boolean {
  return versionOf(node)[0] >= 24;
}

function flagsOf(node: string, runtimeFolder: string): string[] {
  const [major, minor] = versionOf(node);
  const isStable = major > 23 || (major === 23 && minor >= 5) || (major === 22 && minor >= 13);
  return [
    isStable ? "--permission" : "--experimental-permission",
    ...(major === 24 ? ["--experimental-wasm-jspi"] : []),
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
export function nodeHost(folder: string, node = process.execPath): RuntimeHost {
  return (receive) => {
    const runtimeFolder = realpathSync(folder);
    const child = spawn(node, [...flagsOf(node, runtimeFolder), join(runtimeFolder, "child.mjs")], {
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
