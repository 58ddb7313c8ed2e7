import { expect } from "@playwright/test";
import { App, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { deleteDrafts, storedDrafts } from "./support/drafts";
import { FEES, FEES_FILES } from "./support/samples";

test.beforeEach(({ context }) => withoutPython(context));

test("a removal is undone by keyboard after a reload, and no tab deletes another's draft", async ({
  app,
  page,
  context,
}) => {
  await app.openFiles(FEES_FILES);
  await app.choose("File actions", "Remove, with its tests");
  await app.drop({ "fees.py": "def newer():\n    return 1\n" });
  await expect(app.focal).toHaveValue("newer");
  await page.reload();
  await app.button("Undo history").press("Enter");
  await expect(page.getByRole("menuitem", { name: "Undo: Removed fees.py and test_fees.py" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByText("There is a newer fees.py, so this one is now fees_2.py.")).toBeVisible();
  await expect(app.focal).toHaveValue("newer");
  await app.button("fees_2.py").click();
  await expect(app.focal).toHaveValue("late_fee");
  expect(await app.textOf("Source")).toBe(FEES);
  await expect.poll(() => storedDrafts(page)).toContain("fees_2");

  const other = new App(await context.newPage(), app.site);
  await other.open("#example/triangles");
  await other.choose("Workspace", "All drafts…");
  const remove = other.page.getByRole("button", { name: /^Delete fees/ });
  await expect(other.page.getByText("Open in another tab")).toBeVisible();
  await expect(remove).toBeDisabled();

  await test.step("a tab that knows no locks deletes it, and it is saved again", async () => {
    await deleteDrafts(other.page);
    await expect.poll(() => storedDrafts(other.page)).toContain("newer");
  });

  await test.step("once its tab is closed it can be deleted, and restored", async () => {
    await page.close();
    await other.page.keyboard.press("Escape");
    await other.choose("Workspace", "All drafts…");
    await remove.press("Enter");
    await expect(other.page.getByRole("button", { name: /^Restore fees/ })).toBeFocused();
    await expectAccessible(other.page, "drafts");
    await other.page.keyboard.press("Enter");
    await other.page.getByRole("button", { name: /^fees/ }).click();
    await expect(other.button("fees_2.py")).toBeVisible();
  });
});
