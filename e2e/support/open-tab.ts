import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { App, appTest, watchingForErrors } from "./app";
import { deleteDrafts } from "./drafts";

const FIRST_EXAMPLE = { "triangles.py": readFileSync("src/examples/paths/triangles.py", "utf8") };

/** It follows a link as an open tab does, without loading the page again. */
class OpenApp extends App {
  override async open(fragment = ""): Promise<void> {
    if (!fragment) return this.openFiles(FIRST_EXAMPLE);
    if (!this.page.url().startsWith(this.site)) return super.open(fragment);
    await this.page.keyboard.press("Escape");
    await this.page.evaluate(async (hash) => {
      history.replaceState(null, "", location.pathname);
      location.hash = hash;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      localStorage.clear();
    }, fragment);
    await deleteDrafts(this.page);
    await this.page.getByRole("tab", { name: "Tests" }).click();
  }
}

/**
 * Such tests take turns in one tab, whose Python stays up. So they may change the workspace, but no
 * setting, route or pane.
 */
export const testInOpenTab = appTest.extend<object, { openTab: Page }>({
  openTab: [
    async ({ browser }, use, { project }) => {
      const context = await browser.newContext(project.use);
      await use(await context.newPage());
      await context.close();
    },
    { scope: "worker" },
  ],
  context: ({ openTab }, use) => use(openTab.context()),
  page: ({ openTab }, use) => use(openTab),
  app: ({ page, site }, use) => watchingForErrors(page, () => use(new OpenApp(page, site))),
});
