import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { toFragment } from "../src/workspace/links/link";
import { newWorkspace } from "../src/workspace/schema";
import { App, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { FEES, FEES_FILES } from "./support/samples";

test.beforeEach(({ context }) => withoutPython(context));

const storedIn = (page: Page): Promise<string> =>
  page.evaluate(() => JSON.stringify(Object.values(localStorage)));

async function setting(page: Page, label: string, value: string): Promise<void> {
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel(label).selectOption(value);
  await page.keyboard.press("Escape");
}

test("nothing is lost to a second tab, a reload in mid-run, or full storage", async ({
  app,
  page,
  context,
}) => {
  await app.openFiles(FEES_FILES);
  await app.paste(
    "Source",
    `Try this:\n\n\`\`\`python\n${FEES.replaceAll("    ", "\u00A0".repeat(4))}\`\`\`\nDone.`,
  );
  await expect(app.paths).toHaveCount(3);
  expect(await app.textOf("Source")).toBe(FEES);
  await expect(page.getByText("Saved in this browser")).toBeVisible();

  await test.step("two tabs each keep their draft and their setting", async () => {
    const other = new App(await context.newPage(), app.site);
    await other.open();
    await other.append("Source", "# right");
    await setting(other.page, "Theme", "dark");
    await other.page.close({ runBeforeUnload: true });
    await setting(page, "Longest search by the solver", "2");
    await app.button("Run tests").click();
    await app.append("Source", "# left");
    await page.reload();
    expect(await app.textOf("Source")).toBe(`${FEES}# left`);
    expect(await storedIn(page)).toContain("# right");
    expect(await page.evaluate(() => JSON.parse(localStorage["pathwise:settings"]))).toEqual({
      theme: "dark",
      budget: 2,
    });
  });

  await test.step("full storage is told, and the work outlasts a reload", async () => {
    await expect.poll(() => storedIn(page)).toContain("selection");
    // Typing drops the draft's selection, which frees room. So the new text is longer than all that is stored.
    const more = "!".repeat((await storedIn(page)).length);
    await page.evaluate(() => {
      for (let size = 2 ** 23; size >= 1; size /= 2)
        try {
          localStorage.setItem(`ballast ${size}`, "x".repeat(size));
        } catch {}
    });
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.insertText(more);
    await expect(page.getByText("Storage is full")).toBeVisible();
    page.once("dialog", (dialog) => dialog.accept());
    await page.reload();
    expect(await app.textOf("Source")).toBe(`${FEES}# left${more}`);
    await expect(page.getByText("Storage is full")).toBeVisible();
  });
});

test("with storage blocked: a newer link, a refused paste, and a view that fails", async ({ app, page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
  });
  const newer = { ...newWorkspace([{ path: "fees.py", text: FEES }], "fees.py"), bookmarks: [1] };
  await app.open(toFragment(newer));
  await expect(page.getByText(/only a newer Pathwise can show: bookmarks/)).toBeVisible();

  await app.paste("Source", FEES.replace("2 * days", "days – 1"));
  await expect(app.error).toContainText(/line 6.*dash/);
  await expect(page.getByText("Storage is full or blocked")).toBeVisible();
  await app.drop({ "wide.py": Buffer.from(`\uFEFF${FEES}`, "utf16le") });
  await expect(page.getByText(/wide.py has the encoding UTF-16.*download it/)).toBeVisible();

  await page.route("**/NetsWorkbench-*.js", (route) => route.abort());
  const nets = readFileSync("fixtures/version-1/nets.pathwise.json", "utf8");
  await app.drop({ "nets.pathwise.json": nets });
  await expect(app.error).toContainText("Your work is kept");
  await expectAccessible(page, "rescue");
  expect(JSON.parse((await app.download("Download the workspace")).text)).toEqual(JSON.parse(nets));
  await app.button("Open a copy with only the files").click();
  await expect(app.focal).toHaveValue("share");
});
