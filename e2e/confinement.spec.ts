import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { inFolder } from "../test/native";
import { wheelOf } from "../test/wheels";
import { pathwise } from "./support/command";

function contentsOf(folder: string): string[][] {
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
}

const targetIn = (folder: string): string => `import os
import subprocess

FOLDER = ${JSON.stringify(folder)}


def clean_up(level: int):
    if level == 1:
        os.remove(FOLDER + "/precious.txt")
    if level == 2:
        open("precious.txt", "w").close()
    if level == 3:
        subprocess.run(["touch", FOLDER + "/started"])
    return level
`;

test("code that the command runs, a package's too, changes no file of the host and starts no process", async () => {
  const probes = readFileSync("fixtures/probes/command.py", "utf8");
  const { file, bytes } = wheelOf("probes==1.0", [], { "probes.py": probes });
  const files = {
    "precious.txt": "as it was",
    "test_target.py": probes,
    "test_package.py": "from probes import *\n",
    [file]: bytes,
  };
  await inFolder(files, async (folder) => {
    writeFileSync(join(folder, "target.py"), targetIn(folder));
    const before = contentsOf(folder);

    for (const tests of ["test_target.py", `test_package.py --package ${file}`]) {
      const run = await pathwise(folder, `run target.py ${tests}`, { PATHWISE_API_KEY: "made-up" });
      expect(run.stdout).toContain("6 passed, 0 failed");
    }
    const generated = await pathwise(folder, "generate target.py --budget 1");
    expect(generated.stdout).toContain("def test_clean_up");
    expect(contentsOf(folder)).toEqual(before);
  });
});
