import { expect } from "@playwright/test";
import { NetsPage } from "./nets-page";
import { test } from "./support/app";
import { FEES } from "./support/samples";
import { photograph, swipeUp, touchFindings } from "./support/touch";

test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true, reducedMotion: "reduce" });

test("every view shows one pane at a time on a phone, and works by touch", async ({ app, page }) => {
  test.slow();
  const tab = (name: string | RegExp) => page.getByRole("tab", { name }).tap();
  const tap = (name: string) => app.button(name).first().tap();
  const pane = (name: string) =>
    page.getByRole("navigation", { name: "Panes" }).getByRole("button", { name }).tap();
  const pick = async (menu: string, item: string | RegExp) => {
    await tap(menu);
    await page.getByRole("menuitem", { name: item }).first().tap();
  };
  const go = (fragment: string) => page.evaluate((hash) => location.assign(hash), fragment);
  const check = async (name: string) => {
    await expect(page.getByText("Loading…")).toHaveCount(0);
    expect.soft(await touchFindings(page), name).toEqual([]);
    if (process.env.PATHWISE_PICTURES) await photograph(page, name);
  };
  const checkOverlay = async (name: string) => {
    await expect(page.locator(".floating").last()).toBeInViewport({ ratio: 0.99 });
    await check(name);
    await page.keyboard.press("Escape");
  };

  await test.step("paths", async () => {
    await app.open();
    await expect(app.button("Generate tests")).toBeInViewport();
    await check("first");
    const source = page.getByRole("textbox", { name: "Source" });
    await app.sourceLine("def ").tap();
    await expect(source).toBeFocused();
    await source.blur();
    await swipeUp(app.sourcePane.locator(".code-editor"));
    await expect(source).not.toBeFocused();
    await pane("Graph");
    await expect(source).toBeHidden();
    await tap("Split and/or");
    await expect(page.getByRole("tooltip")).toContainText("as two decisions");
    await tap("Split and/or");
    await tap("Legend");
    await checkOverlay("legend");
    await tap("Generate tests");
    await expect(app.coverage).toContainText("100%", { timeout: 120_000 });
    await expect(app.results.first()).toBeInViewport();
    await check("results");
    await pane("Paths");
    await tap("complexity 5");
    await expect(page.getByRole("tooltip")).toContainText("McCabe");
    await tap("Path 2");
    await expect(app.paths.nth(1)).toHaveAttribute("data-state", "selected");
    await check("paths");
    await pane("Tests");
    for (const name of ["Step", "Mutants", "Prompt", "Output"]) {
      await tab(name);
      await check(name);
    }
    await pane("Paths");
    for (const criterion of ["mcdc", "prime"]) {
      await page.getByRole("combobox", { name: "Criterion" }).selectOption(criterion);
      await check(criterion);
    }
  });

  await test.step("code is pasted without a keyboard", async () => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), FEES);
    await pane("Code");
    await pick("File actions", "Paste over this code");
    await expect(app.button("late_fee.py")).toBeVisible();
    await expect(page.getByText("Removed the generated tests")).toBeVisible();
  });

  await test.step("menus and dialogs", async () => {
    for (const opener of ["Examples", "Lessons", "Teach", "Workspace", "Share", "Help", "Settings"]) {
      await tap(opener);
      await checkOverlay(opener);
    }
  });

  await test.step("exercises", async () => {
    await pick("Lessons", /./);
    await expect(page.getByRole("list", { name: "Goals" })).toBeVisible();
    await check("lesson");
    await pick("Teach", "Adapt this lesson");
    await expect(app.button("Check and share")).toBeVisible();
    await check("author");
    await pick("Teach", "Grade hand-ins");
    await expect(page.getByRole("heading", { name: /Grading/ })).toBeVisible();
    await check("grading");
    await go("#example/symprompt");
    await expect(page.getByRole("table").first()).toBeVisible();
    await check("experiment");
  });

  await test.step("nets", async () => {
    const nets = new NetsPage(app);
    await go("#example/producer-consumer");
    await expect(nets.canvas).toBeVisible();
    await check("net");
    await pane("Details");
    await tab("Analysis");
    await tap("Analyse");
    await expect(nets.status("Analysis")).toContainText("states");
    await check("analysis");
  });

  await test.step("races", async () => {
    await go("#example/asyncio-barrier");
    await page.getByRole("textbox", { name: "Net text", includeHidden: true }).waitFor({ state: "attached" });
    await expect(
      page.getByRole("tab", { name: "Scenarios", includeHidden: true, selected: true }),
    ).toBeAttached();
    await pane("Details");
    await new NetsPage(app).items("Scenarios").first().tap({ timeout: 120_000 });
    await check("scenario");
    await tab(/^Adapter/);
    await check("adapter");
    await tab(/^Races/);
    await page.getByLabel("For up to").selectOption("2 min");
    await tap("Find races");
    await new NetsPage(app).items("Failures").first().tap({ timeout: 120_000 });
    await expect(page.getByRole("status", { name: "Verdict" })).toBeVisible();
    await check("races");
  });
});
