import { spawnSync } from "node:child_process";
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { UserError } from "../base/errors";
import { isSameFile, save } from "./files";

/** Gives the path of a name in a new folder. */
function scratch(): (name: string) => string {
  const folder = mkdtempSync(join(tmpdir(), "pathwise-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (name) => join(folder, name);
}

it("knows a file under another name, and not its copy", () => {
  const at = scratch();
  for (const name of ["a.py", "copy.py"]) writeFileSync(at(name), "x = 1\n");
  linkSync(at("a.py"), at("link.py"));
  const others = ["a.py", "link.py", "copy.py", "absent.py"];
  expect(others.filter((name) => isSameFile(at(name), at("a.py")))).toEqual(["a.py", "link.py"]);
});

it("saves through a symbolic link, even to a file that is not there yet, and keeps the mode", () => {
  const at = scratch();
  writeFileSync(at("old.py"), "x = 1\n");
  chmodSync(at("old.py"), 0o762);
  for (const name of ["old.py", "new.py"]) {
    symlinkSync(name, at(`to_${name}`));
    save(at(`to_${name}`), "x = 2\n");
    expect(lstatSync(at(`to_${name}`)).isSymbolicLink()).toBe(true);
    expect(readFileSync(at(name), "utf8")).toBe("x = 2\n");
  }
  expect(statSync(at("old.py")).mode & 0o777).toBe(0o762);
  expect(readdirSync(at(""))).toHaveLength(4);
});

it("names the cause where nothing can be saved", () => {
  const at = scratch();
  symlinkSync("loop.py", at("loop.py"));
  expect(() => save(at("loop.py"), "")).toThrow("form a loop");
  expect(() => save(at(""), "")).toThrow(UserError);
});

it("leaves the file as it was, and no other, when a write is cut short", () => {
  const at = scratch();
  writeFileSync(at("a.py"), "x = 1\n");
  const script = `(await import("./src/cli/atomic-write.ts")).writeAtomically(process.argv[1], "#".repeat(9000))`;
  const node = [process.execPath, "--import=tsx", "--input-type=module", "-e", script, at("a.py")];
  const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 1 && exec "$@"', "sh", ...node], {
    encoding: "utf8",
    env: { ...process.env, TSX_DISABLE_CACHE: "1" },
  });
  expect(stderr).toContain("EFBIG");
  expect(readFileSync(at("a.py"), "utf8")).toBe("x = 1\n");
  expect(readdirSync(at(""))).toEqual(["a.py"]);
});
