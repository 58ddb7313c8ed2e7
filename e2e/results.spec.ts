import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { test, withoutPython } from "./support/app";
import { testInOpenTab } from "./support/open-tab";
import { FEES, FEES_FILES, FEES_TESTS } from "./support/samples";

const STRAY = `

def test_late_fee_for_guests():
    """Path 3"""
    assert late_fee(-4, False) == 8
`;

testInOpenTab("a run shows what each test did, and goes stale with an edit", async ({ app, page }) => {
  await app.openFiles({ "fees.py": FEES, "test_fees.py": FEES_TESTS + STRAY });
  await app.finish("Run tests");
  await expect(app.coverage).toHaveText("75% branches");
  await expect(app.paths).toContainText(["followed", "followed", "missed"]);
  await expect(app.result("test_member")).toContainText("passed, followed path 2");
  const stray = app.result("test_late_fee_for_guests");

  await test.step("a test meant for another path says where it left, with the values", async () => {
    await expect(stray).toContainText(/Meant for path 3.*line 2.*days = -4/);
    await stray.click();
    await expect(app.sourcePane.locator(".line-departure")).toHaveCount(1);
  });

  await test.step("a failure has pytest's explanation, and links to its line", async () => {
    await expect(stray).toContainText("where 0 = late_fee(-4, False)");
    await app.button("test_fees.py:14").click();
    await page.keyboard.press("Shift+End");
    await page.keyboard.press("ControlOrMeta+c");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("assert late_fee(-4, False) == 8");
  });

  await test.step("a hover says why a branch was missed, and which tests ran the line", async () => {
    await app.sourceLine("if member").getByText("member").hover();
    const hover = page.locator(".monaco-hover:visible");
    await expect(hover).toContainText("always true");
    await expect(hover).toContainText("test_member");
    await expect(hover).not.toContainText("test_on_time");
  });

  await test.step("the graph has the same states", async () => {
    await app.button("Show the graph as a list").click();
    const nodes = page.getByRole("list", { name: "Nodes" }).getByRole("listitem");
    await expect(nodes.filter({ hasText: "if member" })).toContainText("partly covered");
    await expect(nodes.filter({ hasText: "return 2 * days" })).toContainText("missed");
    await app.button("Show the graph as a list").click();
  });

  await test.step("a path lights the test that followed it", async () => {
    await app.button("Path 2").click();
    await expect(app.result("test_member")).toHaveAttribute("data-state", "related");
    await expect(app.result("test_on_time")).not.toHaveAttribute("data-state");
  });

  await test.step("results are stale after an edit, and fresh once it is undone", async () => {
    await app.append("Source", "#");
    await expect(app.coverage).toHaveText("Coverage is stale");
    await expect(app.sourcePane.locator(".gutter")).toHaveCount(0);
    await page.keyboard.press("ControlOrMeta+z");
    await expect(app.coverage).toHaveText("75% branches");
  });
});

testInOpenTab(
  "the focal function follows the cursor, and the paths follow the typing",
  async ({ app, page }) => {
    await app.openFiles(FEES_FILES);
    await expect(app.paths).toHaveCount(3);
    await app.sourceLine("text.upper").click();
    await expect(app.focal).toHaveValue("unrelated");
    await expect(app.paths).toHaveCount(1);

    await page.keyboard.press("End");
    await page.keyboard.press("Home");
    await page.keyboard.type("assert text != ");
    await expect(page.getByText("Last good graph")).toBeVisible();
    await expect(app.paths).toHaveCount(1);
    await page.keyboard.type("None; ");
    await expect(app.paths).toHaveCount(2);
    await expect(page.getByText("Last good graph")).toBeHidden();

    await app.append("Source", "def typed(x):\nif x:\nreturn 1");
    expect(await app.textOf("Source")).toContain("def typed(x):\n    if x:\n        return 1");
  },
);

test("every example of a function opens with its paths", async ({ app, page }) => {
  await withoutPython(page);
  await app.open();
  const names = readdirSync("src/examples/paths").filter((name) => name.endsWith(".py"));
  const seen = new Set<string>();
  for (const index of names.keys()) {
    await page.getByRole("button", { name: "Examples" }).click();
    await page.getByRole("menuitem").nth(index).click();
    await expect(page.getByRole("menu")).toBeHidden();
    await expect(page.getByRole("img", { name: "Control-flow graph" })).toBeVisible();
    await expect(app.paths.first()).toBeVisible();
    seen.add(await app.focal.inputValue());
  }
  expect(seen.size).toBe(names.length);
  expect(seen.size).toBeGreaterThanOrEqual(10);
});
