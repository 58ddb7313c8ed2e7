import { linkSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { isSameFile } from "./files";

it("knows a file under another name, and not its copy", () => {
  const folder = mkdtempSync(join(tmpdir(), "pathwise-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (name: string): string => join(folder, name);
  for (const name of ["a.py", "copy.py"]) writeFileSync(at(name), "x = 1\n");
  linkSync(at("a.py"), at("link.py"));
  const others = ["a.py", "link.py", "copy.py", "absent.py"];
  expect(others.filter((name) => isSameFile(at(name), at("a.py")))).toEqual(["a.py", "link.py"]);
});
