import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { App, status, tab, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";

const SEARCH = { timeout: 120_000 };

const STOCK = `class Stock:
    def __init__(self):
        self.sold = 0

    def sell(self):
        before = self.sold
        self.sold = before + 1
`;

const current = (page: Page) => page.getByRole("table").locator("[aria-current=true]");

async function findRaces(app: App): Promise<void> {
  await app.button("Find races").click();
  await expect(status(app.page, "Races")).toBeVisible(SEARCH);
  await expect(app.button("Find races")).toBeEnabled(SEARCH);
}

test("a pasted class's race under threads is read, replayed, shared and mended", async ({
  app,
  page,
  browser,
}) => {
  await app.open();
  await expect(app.button("Find races")).toBeHidden();
  await app.paste("Source", STOCK);

  await test.step("one press learns a net, and finds the lost update", async () => {
    await findRaces(app);
    await expect(status(page, "Verdict")).toContainText(
      /sold ends up as 1, but .+ it is 2: (\w) used sold on line 6, and \w set Stock.sold = 1 before \1 went on.+free-threaded/,
    );
    await expect(page.getByRole("region", { name: "Search" })).toContainText(
      /Learned from the code of Stock.+up to 6 calls/,
    );
    await expect(page.getByRole("table").getByRole("columnheader")).toHaveText(["main", "A", "B"]);
    await expectAccessible(page, "threads-failure");
    const { text } = await app.download("Download test");
    expect(text).toContain('at="Stock.sell: writes self.sold"');
  });

  await test.step("a link opens it at a line, with the source lit and no Python", async () => {
    await page
      .getByRole("table")
      .getByRole("button", { name: /Stock.sold = 1/ })
      .click();
    const link = await app.share();
    await page.keyboard.press("Escape");
    const elsewhere = await browser.newContext();
    await withoutPython(elsewhere);
    const other = new App(await elsewhere.newPage(), link);
    await other.page.goto(link);
    await expect(current(other.page)).toContainText("self.sold = before + 1");
    await expect(status(other.page, "Line")).toHaveText(/^Line 7 in [AB]$/);
    await elsewhere.close();
  });

  await test.step("the user plays the scheduler, and lets the first reader finish", async () => {
    await page
      .getByRole("table")
      .getByRole("button", { name: /before = self.sold/ })
      .first()
      .click();
    const lane = (await status(page, "Line").innerText()).slice(-1);
    await page.getByRole("toolbar", { name: "Who runs next" }).getByRole("button", { name: lane }).click();
    await expect(status(page, "Verdict")).toContainText("Pass");
    await expect(status(page, "Line")).toHaveText(`Line 7 in ${lane}`);
  });

  await test.step("with a lock it passes, and the new net takes the old one's place", async () => {
    await page.getByRole("banner").getByText("Paths", { exact: true }).click();
    const locked = STOCK.replace("= 0", "= 0\n        self._lock = threading.Lock()").replace(
      /( +before.*\n)(.*)/,
      "        with self._lock:\n    $1    $2",
    );
    await app.paste("Source", `import threading\n\n\n${locked}`);
    await findRaces(app);
    await expect(status(page, "Races")).toHaveText(/^No failure in/);
    // With a second net, the title would be a list.
    await expect(page.getByRole("heading", { name: "Stock", exact: true })).toBeVisible();
  });
});

test("an object that cannot be made is asked for, and tasks race too", async ({ app, page }) => {
  const pool = readFileSync("fixtures/races/pool_racy.py", "utf8").replace(
    "max_size=2):",
    'dsn, max_size=2):\n        assert dsn.count("/") == 7',
  );
  await app.openFiles({ "pool.py": pool });
  await app.button("Find races").click();
  await expect(app.error).toContainText(/No Pool could be made.+Make it with/, SEARCH);
  await expect(tab(page, "Races")).toHaveAttribute("aria-selected", "true");
  await expectAccessible(page, "races-make");
  await page.getByLabel("Make it with").fill('Pool("/" * 7, 1)');
  await findRaces(app);
  await expect(status(page, "Verdict")).toContainText(/acquire\(\) returned True, but .+ it waits/);
  await expectAccessible(page, "tasks-failure");
});

test("the lesson on threads finds its deadlock, and keeps its questions", async ({ app, page }) => {
  await page.goto(`${app.site}#lesson/threads`);
  await app.button("Task 3").click();
  await findRaces(app);
  await expect(status(page, "Verdict")).toContainText(/Deadlock: A waits on line 15 for a lock that B holds/);
  await expectAccessible(page, "threads-deadlock");
  await page.getByRole("banner").getByText("Paths", { exact: true }).click();
  await expect(page.getByText("Which two calls can deadlock?")).toBeVisible();
});
