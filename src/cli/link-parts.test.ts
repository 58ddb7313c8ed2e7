import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "../../test/core";
import { inFolder } from "../../test/native";
import { entryNamed } from "../examples/catalogue";
import { bytesOf } from "../project/file-bytes";
import { openTask } from "../workspace/exercises/exercise";
import { writeWorkspaceFile } from "../workspace/schema";
import { prepareLink } from "./link-parts";
import { loadProject } from "./project";

const SHOP = {
  "shop/__init__.py": "",
  "shop/fees.py": 'from . import rates\nKEY = "server.pem"\ndef fee():\n    return open("table.bin")\n',
  "shop/rates.py": Buffer.from('# coding: cp1252\nSIGN = "\x80"\n', "latin1"),
  "shop/table.bin": new Uint8Array([0, 255]),
  "shop/local_settings.py": 'PASSWORD = "hunter2"\n',
  "shop/account.json": "{}",
  "shop/server.pem": "x",
  "shop/test_shop_fees.py": "",
};
const NEEDED = ["shop/__init__.py", "shop/fees.py", "shop/rates.py", "shop/table.bin"];

let printed = "";
beforeEach(() => {
  printed = "";
  const spy = vi.spyOn(console, "error").mockImplementation((text) => {
    printed += `${text}\n`;
  });
  onTestFinished(() => spy.mockRestore());
});

it("holds what the file needs of its package, and lists that", () =>
  inFolder(SHOP, async (folder) => {
    const { workspace, listing } = await prepareLink(join(folder, "shop/fees.py"), {});
    const files = new Map(workspace.files.map((file) => [file.path, file]));
    expect([...files.keys()].sort()).toEqual(NEEDED);
    expect(listing).toEqual({ holds: [...files.keys()], withheld: ["shop/server.pem"] });
    expect(printed).toContain(listing.holds.join("\n  "));
    expect(files.get("shop/rates.py")?.text).toContain("€");
    expect(workspace.files.map(bytesOf)).toContainEqual(SHOP["shop/table.bin"]);
  }));

it("takes more, or less, when asked", () =>
  inFolder({ ...SHOP, "notes/a.txt": "a" }, async (folder) => {
    const at = (path: string): string => join(folder, path);
    const flags = { include: [at("notes"), at("shop/account.json")], exclude: [at("shop/table.bin")] };
    const { listing } = await prepareLink(at("shop/fees.py"), flags);
    expect(listing.holds.sort()).toEqual([...NEEDED.slice(0, 3), "notes/a.txt", "shop/account.json"].sort());
    await expect(prepareLink(at("shop/fees.py"), { exclude: [at("typo.py")] })).rejects.toThrow("no file");
    await expect(prepareLink(at("shop/fees.py"), { exclude: [at("shop")] })).rejects.toThrow("is about it");
    await expect(prepareLink(at("notes/a.txt"), { include: [at("shop")] })).rejects.toThrow("outside");
  }));

it("gives the students' link for a grading file, whatever its name", async () => {
  const lesson = await entryNamed("#lesson/branches")?.load();
  if (!lesson?.exercise) throw new Error("There is no such lesson.");
  const tasks = lesson.exercise.tasks.map((task) => ({
    ...task,
    faults: [{ name: "f", text: "hidden_fault = 1\n" }],
  }));
  const work = { tests: "def test_solution():\n    assert 1\n", answers: {}, hintsShown: 0, marks: {} };
  const exercise = {
    ...lesson.exercise,
    tasks,
    isAuthor: true,
    work: Object.fromEntries(tasks.map(({ id }) => [id, work])),
  };
  const text = writeWorkspaceFile(openTask(exercise, 0));
  await inFolder({ "a.pathwise.json": text, "sheet.txt": text }, async (folder) => {
    for (const name of ["a.pathwise.json", "sheet.txt"]) {
      const { workspace } = await prepareLink(join(folder, name), {});
      expect(workspace.exercise?.tasks).toHaveLength(tasks.length);
      expect(JSON.stringify(workspace)).not.toMatch(/test_solution|hidden_fault|isAuthor/);
    }
  });
});

it("gives the sandbox data in a named folder or behind a symbolic link, and names what it cannot give", () => {
  const code = 'A = HERE / "data" / "old rates.csv"\nB = "big.csv"\nimport lib\n';
  const files = {
    "a.py": code,
    "data/old rates.csv": "1\r\n",
    "big.csv": new Uint8Array(3e6),
    "lib/__init__.py": "",
    "real.txt": "r",
  };
  return inFolder(files, (folder) => {
    symlinkSync(join(folder, "real.txt"), join(folder, "lib/linked.txt"));
    expect(loadProject(parse, join(folder, "a.py")).project.files.slice(2)).toEqual([
      { path: "data/old rates.csv", text: "1\r\n" },
      { path: "lib/linked.txt", text: "r" },
    ]);
    expect(printed).toBe("Cannot take in big.csv: it is larger than 2 MB.\n");
  });
});
