import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

export async function seriousFindings(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate<axe.AxeResults>("axe.run({ iframes: false })");
  expect(passes.length).toBeGreaterThan(5);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Checks what is on show in both themes, and leaves a picture of each among the test's results. */
export async function expectAccessible(page: Page, picture?: string): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    expect.soft(await seriousFindings(page), `${picture ?? ""} ${colorScheme}`).toEqual([]);
    if (picture) await page.screenshot({ path: `test-results/pictures/${picture}-${colorScheme}.png` });
  }
}
