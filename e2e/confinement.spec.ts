import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { inFolder } from "../test/native";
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

test("code that the command runs changes no file of the host and starts no process", async () => {
  const files = { "precious.txt": "as it was", "test_target.py": readFileSync("fixtures/probes/command.py") };
  await inFolder(files, async (folder) => {
    writeFileSync(join(folder, "target.py"), targetIn(folder));
    const before = contentsOf(folder);

    const run = await pathwise(folder, "run target.py test_target.py", { PATHWISE_API_KEY: "made-up" });
    expect(run.stdout).toContain("6 passed, 0 failed");
    const generated = await pathwise(folder, "generate target.py --budget 1");
    expect(generated.stdout).toContain("def test_clean_up");
    expect(contentsOf(folder)).toEqual(before);
  });
});
