import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { inFolder, runNative } from "../test/native";
import { type App, test } from "./support/app";
import { expectAccessible } from "./support/axe";
import { testInOpenTab } from "./support/open-tab";
import { FEES } from "./support/samples";
import { STRING_UTILS, stringUtilsWheel } from "./support/wheel";

const SHIP = readFileSync("fixtures/ship.py", "utf8");
const SHIP_TESTS = readFileSync("fixtures/test_ship.txt", "utf8");

async function expectDownloadToPass(app: App, sources: Record<string, string | Uint8Array>): Promise<void> {
  const { name, text } = await app.download("Download tests");
  const { status, output } = await inFolder({ ...sources, [name]: text }, (folder) =>
    runNative(folder, ["pytest", "-q", name]),
  );
  expect(output).toContain(`${await app.results.count()} passed`);
  expect(status).toBe(0);
}

test("pasted code gets tests for every branch, with no key and no request to another origin", async ({
  app,
  context,
}) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  const source = readFileSync("fixtures/hard_inputs.py", "utf8");
  await app.open();
  await expect(app.paths).toHaveCount(5);
  await app.finish("Generate tests");
  await expect(app.coverage).toHaveText("100% branches");

  await app.paste("Source", source);
  for (const name of ["triangle", "parse_version"]) {
    await app.focal.selectOption(name);
    await expect(app.coverage).not.toHaveText("100% branches");
    await app.finish("Generate tests");
    await expect(app.coverage).toHaveText("100% branches");
  }
  await expect(app.results.filter({ hasText: "classify" })).toHaveCount(0);
  await expect(app.button("Generate tests")).toBeEnabled();
  await expect(app.page.getByText("expect what the code does now, bugs included")).toBeVisible();
  await expectDownloadToPass(app, { "triangle.py": source });

  await app.paste("Source", source.replace("def triangle(", "def kind("));
  await app.finish("Generate tests");
  await app.button("Remove these tests").click();
  await expect.poll(() => app.textOf("Tests")).not.toContain("def test_triangle");

  const overNetwork = requests.filter((url) => !/^(data|blob):/.test(url));
  expect(overNetwork.some((url) => url.includes("pyodide.asm.wasm"))).toBe(true);
  expect(overNetwork.filter((url) => !url.startsWith(app.site))).toEqual([]);
});

testInOpenTab(
  "a dropped wheel of a real package gets tests that pass under plain pytest",
  async ({ app }) => {
    const wheel = stringUtilsWheel();
    await app.open();
    await app.drop({ [STRING_UTILS]: wheel });
    await app.openFromTree("string_utils/manipulation.py");
    for (const name of ["camel_case_to_snake", "strip_margin"]) {
      await app.focal.selectOption(name);
      await app.finish("Generate tests");
      await expect(app.coverage).toHaveText("100% branches");
    }
    expect(await app.textOf("Tests")).toContain("from string_utils.manipulation import ");
    await expectDownloadToPass(app, unzipSync(wheel));
  },
);

testInOpenTab("tests that a person wrote or edited survive another generation", async ({ app }) => {
  await app.openFiles({ "fees.py": FEES });
  await app.finish("Generate tests");
  const edited = (await app.textOf("Tests")).replace(
    /assert late_fee\(.*\) == 0/,
    "assert late_fee(-777, True) == 0",
  );
  expect(edited).toContain("-777");
  await app.paste("Tests", `${edited}\n\ndef test_mine():\n    assert late_fee(50, False) == 100\n`);
  await app.paste("Source", FEES.replace("return 1", "return 5"));
  await app.finish("Generate tests");
  await app.button("Update these tests").click();

  const tests = await app.textOf("Tests");
  expect(tests).toContain("assert late_fee(-777, True) == 0");
  expect(tests).toContain("assert late_fee(50, False) == 100");
  expect(tests).toMatch(/== 5$/m);
  await expect(app.page.getByText(/^\d+ passed$/)).toBeVisible();
  await expect(app.plainResults).toHaveCount(4);

  await test.step("after other code is pasted, they can be set aside", async () => {
    await app.paste("Source", "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n");
    await app.finish("Run tests");
    await expect(app.error).toContainText("late_fee");
    await app.button("Set these tests aside, in a draft").click();
    await app.finish("Generate tests");
    await expect(app.coverage).toHaveText("100% branches");
    await app.choose("Workspace", /fees\.py/);
    expect(await app.textOf("Tests")).toContain("def test_mine");
  });
});

testInOpenTab(
  "a method pasted without its class is tested, under a name that the user picks",
  async ({ app }) => {
    await app.open();
    await app.paste(
      "Source",
      "def withdraw(self, amount):\n        if amount > self.balance:\n            return False\n        return True\n\n    def close(self):\n        self.balance = 0\n",
    );
    await expect(app.focal).toHaveValue("withdraw");
    await expect(app.paths).toHaveCount(2);
    await app.button("Rename the file").click();
    await app.page.getByRole("textbox", { name: "Name" }).fill("account");
    await app.button("Rename").click();
    await app.finish("Generate tests");
    await expect(app.coverage).toHaveText("100% branches");
    await expectDownloadToPass(app, { "account.py": await app.textOf("Source") });
  },
);

testInOpenTab("a changed result is shown, and pinned only on a press", async ({ app, page }) => {
  await app.openFiles({ "ship.py": SHIP.replace("return 7", "return 70"), "test_ship.py": SHIP_TESTS });
  await app.finish("Generate tests");
  const changes = page.getByRole("region", { name: "Changed behaviour" });
  await expect(changes.locator("del").last()).toContainText("assert shipping(1.0, 3, 18) == 7");
  await expect(changes.locator("ins").last()).toContainText("assert shipping(1.0, 3, 18) == 70");
  await expectAccessible(page, "changes");
  expect(await app.textOf("Tests")).toBe(SHIP_TESTS);

  await app.button("Update these tests").click();
  await expect(page.getByText("5 passed", { exact: true })).toBeVisible();
  await expect(changes).toBeHidden();
  await page.getByText("Updated 1 test.").getByRole("button", { name: "Undo" }).click();
  expect(await app.textOf("Tests")).toBe(SHIP_TESTS);
});

testInOpenTab(
  "what is typed during a generation stays whole, and so does the cursor",
  async ({ app, page }) => {
    await app.openFiles({ "ship.py": SHIP });
    await app.button("Generate tests").click();
    await page.getByRole("textbox", { name: "Tests" }).focus();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type("def test_mine():\nassert 1 + 1 == 2\n", { delay: 40 });
    await expect(app.button("Generate tests")).toBeEnabled({ timeout: 90_000 });
    await page.keyboard.type("assert 2 + 2 == 4");
    const tests = await app.textOf("Tests");
    expect(tests).toContain("def test_mine():\n    assert 1 + 1 == 2\n    assert 2 + 2 == 4");
    expect(tests.match(/^def test_shipping.*\n +"""Path/gm)).toHaveLength(5);
  },
);
