import type { Page } from "@playwright/test";

/** With PATHWISE_PICTURES set, leaves a picture among the test's results. */
export async function keepPicture(page: Page, name: string): Promise<void> {
  if (process.env.PATHWISE_PICTURES) await page.screenshot({ path: `test-results/pictures/${name}.png` });
}
