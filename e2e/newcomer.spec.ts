import { expect } from "@playwright/test";
import { tab, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { ORDER_TOTAL } from "./support/samples";

test.use({ viewport: { width: 1366, height: 768 } });

test("the first screen leads three ways in, and Help opens the manual at the part in use", async ({
  app,
  page,
}) => {
  await withoutPython(page);
  const [welcome, manual] = [
    page.getByRole("region", { name: "Welcome" }),
    page.getByRole("dialog", { name: "Manual" }),
  ];
  await app.open();
  await expect(welcome).toContainText("See every path through a Python function");
  await expectAccessible(page, "welcome");
  await app.button("Learn").click();
  await expect(page.getByRole("region", { name: "Exercise" })).toBeVisible();
  await app.button("Help").click();
  await expect(manual.getByRole("heading", { name: "What students do" })).toBeInViewport();
  await app.button("Contents").click();
  await app.button("Mutation").click();
  await expect(manual.getByRole("heading", { level: 3 })).toHaveText(/Mutation/);
  await expectAccessible(page, "manual");
  await app.button("Back").click();
  await expect(manual.getByRole("heading", { level: 3 })).toHaveText("The manual");

  await page.reload();
  await app.button("Find a race").click();
  await expect(app.button("Find races")).toBeVisible();
  await tab(page, "Bugs").click();
  await app.button("Help").click();
  await expect(manual.getByRole("heading", { level: 3 })).toHaveText("Finding bugs");

  await page.reload();
  await app.button("Explore a function").click();
  await expect(page.getByRole("textbox", { name: "Source" })).toBeFocused();
  await page.evaluate((text) => navigator.clipboard.writeText(text), ORDER_TOTAL);
  await page.keyboard.press("ControlOrMeta+v");
  await expect(app.button("order_total.py")).toBeVisible();
  await expect(welcome).toBeHidden();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.focal).toHaveValue("classify");
});

test("a long function shows that it goes on, explains its words, and puts its bug first", async ({
  app,
  page,
}) => {
  const tooltip = page.getByRole("tooltip");
  const below = page.getByRole("button", { name: /^\d+ more below/ });
  await app.open();
  await app.paste("Source", ORDER_TOTAL);
  await expect(app.sourceLine("elif member")).toBeInViewport();
  await below.click();
  await expect(page.getByRole("button", { name: /^\d+ more above/ })).toBeVisible();
  await expect(app.paths.nth(2)).toContainText("the loop over items ends");
  await page.getByRole("button", { name: /^complexity/ }).focus();
  await expect(tooltip).toContainText("McCabe");

  await app.finish("Generate tests");
  await expect(app.results.first()).toContainText("possible bug");
  expect(await app.textOf("Tests")).toContain("from order_total import order_total");
  await page.getByRole("button", { name: /followed, \d infeasible/ }).hover();
  await expect(tooltip).toContainText(/missed: No test does this yet.*under 100%/);
  await app.button("Legend").click();
  await expect(page.getByRole("dialog", { name: "Legend" })).toContainText("It is not a line number");
  await expectAccessible(page, "legend");
  await page.keyboard.press("Escape");

  const graph = page.getByRole("region", { name: "Graph" });
  await graph.getByRole("button", { name: "Fill the window" }).click();
  await expect(app.sourcePane).toBeHidden();
  expect((await graph.boundingBox()).width).toBe(1366);
  await page.keyboard.press("Escape");
  await expect(app.sourcePane).toBeVisible();
});

test("the editor completes, imports, describes and goes to a definition", async ({ app, page }) => {
  const offered = page.locator(".suggest-widget .monaco-list-row.focused");
  await app.openFiles({ "orders.py": `${"\n".repeat(60)}${ORDER_TOTAL}` });
  await app.append("Tests", "def test_half():\nassert order_t");
  await expect(offered).toContainText("order_total");
  await page.keyboard.press("Tab");
  await page.keyboard.type('([("a", 1, 10)], cou');
  await expect(offered).toContainText("coupon=");
  await page.keyboard.press("Enter");
  await page.keyboard.type('"HALF") == pytest.approx(10)', { delay: 20 });
  await app.finish("Run tests");
  await expect(app.results).toHaveText([/passed/]);
  expect(await app.textOf("Tests")).toMatch(
    /^import pytest\n\nfrom orders import order_total\n\n\ndef test_half/,
  );

  const call = page.locator(".tests-contents .view-line", { hasText: "assert" }).getByText("order_total");
  await call.hover();
  await expect(page.locator(".monaco-hover:visible")).toContainText(
    /def order_total\(items.*The price of an order/s,
  );
  await call.click({ modifiers: ["ControlOrMeta"] });
  await expect(page.getByRole("textbox", { name: "Source" })).toBeFocused();
  await expect(app.sourceLine("def order_total")).toBeInViewport();
});
