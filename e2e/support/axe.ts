import { expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { keepPicture } from "./pictures";

export async function seriousFindings(page: Page): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate<axe.AxeResults>(
    "axe.run({ iframes: false, resultTypes: ['violations'] }).then(({ violations, passes }) => ({ violations, passes }))",
  );
  expect(passes.length).toBeGreaterThan(5);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Checks what is on show in both themes. */
export async function expectAccessible(page: Page, picture?: string): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    expect.soft(await seriousFindings(page), `${picture ?? ""} ${colorScheme}`).toEqual([]);
    if (picture) await keepPicture(page, `${picture}-${colorScheme}`);
  }
}
