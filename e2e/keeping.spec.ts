import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { toFragment } from "../src/workspace/links/link";
import { newWorkspace } from "../src/workspace/schema";
import { packHistory } from "../src/workspace/undo/history";
import { App, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { storedDrafts } from "./support/drafts";
import { FEES, FEES_FILES } from "./support/samples";

test.beforeEach(({ context }) => withoutPython(context));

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
    await expect.poll(() => storedDrafts(page)).toContain("# right");
    expect(await page.evaluate(() => JSON.parse(localStorage["pathwise:settings"]))).toEqual({
      theme: "dark",
      budget: 2,
    });
  });

  await test.step("full storage is told, and the work outlasts a reload", async () => {
    await expect.poll(() => storedDrafts(page)).toContain("selection");
    // Typing drops the draft's selection, which frees room. So the new text is longer than all that is stored.
    const more = "!".repeat((await storedDrafts(page)).length);
    // Chromium goes on using the room that it last saw, so a lower quota would not apply at once.
    const fillDatabase = (): void => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    };
    await page.evaluate(fillDatabase);
    await page.addInitScript(fillDatabase);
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
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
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

test("drafts of earlier releases move into IndexedDB, with their history", async ({ app, page }) => {
  const items: Record<string, string> = JSON.parse(readFileSync("fixtures/version-1/autosave.json", "utf8"));
  const removal = { id: "1", done: "Removed the goal.", at: 0, isUndone: false };
  items["pathwise:draft:recent"] = JSON.stringify({
    title: "fees.py",
    savedAt: 1790000000009,
    packed: false,
    content: JSON.stringify(newWorkspace([{ path: "fees.py", text: FEES }], "fees.py")),
    history: packHistory([{ ...removal, change: { kind: "value", before: "" } }]),
  });
  await page.goto(`${app.site}icon.svg`);
  await page.evaluate((all) => Object.assign(localStorage, all), items);
  await app.open();
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  expect(JSON.parse(await storedDrafts(page))).toMatchObject(
    Object.values(items).map((each) => JSON.parse(each)),
  );

  await page.reload();
  await expect(app.focal).toHaveValue("late_fee");
  await app.button("Undo history").click();
  await expect(page.getByRole("menuitem", { name: "Undo: Removed the goal" })).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Workspace" }).click();
  await page.getByRole("menuitem", { name: "subject.py: share" }).first().click();
  await expect(app.focal).toHaveValue("share");
});

test("a draft outlasts a tab that closes on a keystroke, forks with a notice, and may be large", async ({
  app,
  page,
  context,
}) => {
  await app.openFiles(FEES_FILES);
  await app.append("Source", "# a");
  await expect.poll(() => storedDrafts(page)).toContain("# a");
  const openTab = async (): Promise<App> => {
    const other = new App(await context.newPage(), app.site);
    await other.open();
    return other;
  };
  const closing = await openTab();
  await closing.append("Source", "b");
  await Promise.all([closing.page.waitForEvent("close"), closing.page.close({ runBeforeUnload: true })]);
  const next = await openTab();
  expect(await next.textOf("Source")).toBe(`${FEES}# ab`);
  await next.page.close();

  await app.append("Source", "c");
  await expect(page.getByText(/Two tabs changed one draft.*“fees.py.* \(copy 2\)”/)).toBeVisible();
  await app.button("Open the other version").click();
  expect(await app.textOf("Source")).toBe(`${FEES}# ab`);

  // Noise cannot be compressed, and this is twice what localStorage holds.
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    for (const name of "abcd") {
      const noise = Uint8Array.from({ length: 2e6 }, () => Math.random() * 256);
      transfer.items.add(new File([noise], `${name}.bin`));
    }
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect.poll(() => storedDrafts(page)).toContain('"isLazy":true');
  const last = await openTab();
  const download = last.page.waitForEvent("download");
  await last.choose("Workspace", "Download the workspace");
  expect(readFileSync(await (await download).path()).length).toBeGreaterThan(10e6);
});

test("the browser is asked to keep its storage once, and only when there is work to keep, which shows until it is downloaded", async ({
  app,
  page,
}) => {
  let asked = 0;
  await page.exposeFunction("persist", () => ++asked < 0);
  await page.addInitScript("navigator.storage.persist = () => window.persist()");
  await app.open();
  expect(asked).toBe(0);
  for (const text of [FEES, `${FEES}\nLAST = 1\n`]) {
    await app.paste("Source", text);
    await expect
      .poll(async () => JSON.stringify(await storedDrafts(page)))
      .toContain(text.trim().split("\n").at(-1).trim());
  }
  expect(asked).toBe(1);
  const panel = page.getByRole("dialog", { name: "Where your work is" });
  await app.button("Saved in this browser only").click();
  await expect(panel).toContainText(/never been downloaded.*has not agreed to keep it/);
  await app.download("Download the workspace");
  await expect(panel).toContainText("as it is now");
  await page.reload();
  await app.button("Path 1").click();
  await expect(app.button("Saved in this browser")).toBeVisible();
  await app.append("Source", "# more");
  await app.button("Saved in this browser only").click();
  await expect(panel).toContainText("You have changed this work");
});
