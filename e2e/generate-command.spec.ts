import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { inFolder } from "../test/native";
import { COMMAND, pathwise } from "./support/command";

const SHIP = readFileSync("fixtures/ship.py", "utf8");
const TESTS = readFileSync("fixtures/test_ship.txt", "utf8").replaceAll("\n", "\r\n");
const ARGS = "generate ship.py --out test_ship.py";

test("generate reports a change with status 1, and --update keeps line ends and an edit made meanwhile", async () => {
  await inFolder(
    { "ship.py": SHIP.replace("return 7", "return 70"), "test_ship.py": TESTS },
    async (folder) => {
      const path = join(folder, "test_ship.py");
      const { status, stdout } = await pathwise(folder, `${ARGS} --json`);
      expect([status, readFileSync(path, "utf8")]).toEqual([1, TESTS]);
      expect(JSON.parse(stdout).changes).toMatchObject([
        { function: "shipping", kind: "changed", after: expect.stringMatching(/== 70$/), updated: false },
      ]);

      const mine = "\r\n\r\ndef test_mine():\r\n    assert True\r\n";
      const child = spawn(process.execPath, [COMMAND, ...ARGS.split(" "), "--update"], { cwd: folder });
      child.stderr.on("data", (said) => `${said}`.includes("Searching") && writeFileSync(path, TESTS + mine));
      expect(await once(child, "close")).toEqual([0, null]);
      const text = readFileSync(path, "utf8");
      expect(text.split("# Pathwise")[0]).toBe(
        TESTS.split("# Pathwise")[0]?.replace(/\b7\b|(?<=returns_)7/g, "70"),
      );
      expect(text.endsWith(mine)).toBe(true);
    },
  );
});
