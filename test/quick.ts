// The set-up of `npm run test:quick`, which skips a test at the moment when it starts a process or a thread.
// Python, Z3 and cargo each run in one, and are most of the suite's cost. So those need no `slow` tag.

import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import workerThreads from "node:worker_threads";
import { beforeEach } from "vitest";
import { sandbox, z3 } from "./core";

const STARTERS: [module: object, names: string[]][] = [
  [childProcess, ["spawn", "spawnSync", "execFile", "execFileSync"]],
  [workerThreads, ["Worker"]],
];

const NOTE = "It starts Python, Z3 or another program. `npm test` runs it.";

/** A file's own `beforeEach` may keep what it made for later tests, so they are skipped with the first. */
let wasSetUpRefused = false;

beforeEach(({ skip, task }) => {
  if (wasSetUpRefused) skip(NOTE);
  // Code outside any test may have started them, and this test would then run unnoticed.
  sandbox.close();
  z3.close();
  const refuse = (): never => {
    wasSetUpRefused ||= task.result?.hooks?.beforeEach === "run";
    return skip(NOTE);
  };
  const undos = STARTERS.flatMap(([module, names]) =>
    names.map((name) => {
      const original = Reflect.get(module, name);
      Reflect.set(module, name, new Proxy(original, { apply: refuse, construct: refuse }));
      return () => Reflect.set(module, name, original);
    }),
  );
  syncBuiltinESMExports();
  return () => {
    for (const undo of undos) undo();
    syncBuiltinESMExports();
  };
});
