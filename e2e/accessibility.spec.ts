import { expect } from "@playwright/test";
import { test, withoutPython } from "./support/app";
import { seriousFindings } from "./support/axe";
import { testInOpenTab } from "./support/open-tab";
import { FEES, FEES_TESTS } from "./support/samples";

testInOpenTab("axe finds nothing serious in either theme", async ({ app, page }) => {
  const failing = '\n\ndef test_late_fee_wrong():\n    """Path 3"""\n    assert late_fee(0, False) == 9\n';
  await app.openFiles({ "fees.py": FEES, "test_fees.py": FEES_TESTS + failing });
  await app.finish("Run tests");
  await app.button("Path 2").click();
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await page.getByRole("tab", { name: "Tests" }).click();
    expect.soft(await seriousFindings(page), colorScheme).toEqual([]);
    await page.getByRole("tab", { name: "Prompt" }).click();
    for (const opener of ["Share", "Settings"]) {
      await app.button(opener).click();
      await expect(page.getByRole("dialog")).toBeVisible();
      expect.soft(await seriousFindings(page), `${opener}, ${colorScheme}`).toEqual([]);
      await page.keyboard.press("Escape");
    }
  }
});

test("on a phone nothing overflows, and an error is in view", async ({ app, page }) => {
  await withoutPython(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open("#v1.zz.abc");
  await expect(app.error).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});
