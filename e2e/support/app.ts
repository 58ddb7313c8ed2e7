import { readFileSync } from "node:fs";
import {
  type Browser,
  type BrowserContext,
  test as base,
  expect,
  type Locator,
  type Page,
} from "@playwright/test";
import { type Unzipped, unzipSync } from "fflate";
import { toFragment } from "../../src/workspace/links/link";
import { newWorkspace } from "../../src/workspace/schema";
import { startSite } from "./servers";

/** The page, by the roles and names that stay stable. */
export class App {
  constructor(
    readonly page: Page,
    readonly site: string,
  ) {}

  get paths(): Locator {
    return this.page.getByRole("list", { name: "Paths" }).getByRole("listitem");
  }
  get results(): Locator {
    return this.page.getByRole("list", { name: "Test results" }).getByRole("listitem");
  }
  /** Without the cases that were added for mutants or for variety. */
  get plainResults(): Locator {
    return this.results.filter({ hasNotText: /Catches |Tries / });
  }
  get coverage(): Locator {
    return this.page.getByRole("status", { name: "Coverage" });
  }
  get error(): Locator {
    return this.page.getByRole("alert", { name: "Error" });
  }
  get focal(): Locator {
    return this.page.getByRole("combobox", { name: "Function" });
  }
  get sourcePane(): Locator {
    return this.page.getByRole("region", { name: "Source code" });
  }
  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(fragment = ""): Promise<void> {
    await this.page.goto(this.site + fragment);
    await expect(this.focal).toBeVisible();
  }

  /** Opens a link to these files. The first is the source. */
  async openFiles(files: Record<string, string>): Promise<void> {
    const list = Object.entries(files).map(([path, text]) => ({ path, text }));
    await this.open(toFragment(newWorkspace(list, list[0]?.path ?? "")));
  }

  result(name: string): Locator {
    return this.results.filter({ has: this.button(name) });
  }

  sourceLine(text: string): Locator {
    return this.sourcePane.locator(".view-line", { hasText: text });
  }

  /** Types after the last character of an editor. */
  async append(editor: "Source" | "Tests", text: string): Promise<void> {
    await this.page.getByRole("textbox", { name: editor }).focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  /** Replaces an editor's text through the clipboard, as a user does. */
  async paste(editor: string, text: string): Promise<void> {
    await this.page.evaluate((content) => navigator.clipboard.writeText(content), text);
    await this.page.getByRole("textbox", { name: editor, exact: true }).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async textOf(editor: "Source" | "Tests"): Promise<string> {
    await this.page.getByRole("textbox", { name: editor }).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async finish(action: "Generate tests" | "Run tests"): Promise<void> {
    await this.button(action).click();
    await expect(this.button(action)).toBeEnabled({ timeout: 90_000 });
  }

  async choose(menu: string | RegExp, item: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name: menu }).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  async openFromTree(search: string): Promise<void> {
    await this.page.getByRole("button", { name: /^All \d+ files/ }).click();
    await this.page.getByRole("searchbox", { name: "Search by name" }).fill(search);
    await this.page.keyboard.press("Enter");
  }

  async share(): Promise<string> {
    await this.button("Share").click();
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  private async downloadBytes(button: string): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async download(button: string): Promise<{ name: string; text: string }> {
    const { name, bytes } = await this.downloadBytes(button);
    return { name, text: bytes.toString("utf8") };
  }

  async downloadZip(button: string): Promise<Unzipped> {
    return unzipSync((await this.downloadBytes(button)).bytes);
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const entries = Object.entries(files).map(
      ([name, content]) => [name, [...Buffer.from(content)]] as const,
    );
    const dataTransfer = await this.page.evaluateHandle((given) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of given) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, entries);
    await this.page.dispatchEvent("main", "drop", { dataTransfer });
  }

  /** Only a drag that the browser itself makes can hold a folder. */
  async dropFromDisk(path: string): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await session.send("Input.dispatchDragEvent", { type, x: 700, y: 300, data });
  }
}

export function status(page: Page, name: string): Locator {
  return page.getByRole("status", { name, exact: true });
}

export function tab(page: Page, name: string): Locator {
  return page.getByRole("tab", { name, exact: true });
}

/** Its files never arrive. Starting Python is most of what a short test costs. */
export async function withoutPython(where: Page | BrowserContext): Promise<void> {
  await where.route(/\/runtime\//, () => {});
}

/** The page then starts no spare Python. */
export async function withLittleMemory(context: BrowserContext): Promise<void> {
  await context.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 2 }));
}

/** Somebody else, in a browser profile of their own. */
export async function colleague(browser: Browser, link: string, prepare = withLittleMemory): Promise<App> {
  const context = await browser.newContext();
  await prepare(context);
  const app = new App(await context.newPage(), link);
  await app.open();
  return app;
}

export async function watchingForErrors(page: Page, run: () => Promise<void>): Promise<void> {
  const errors: string[] = [];
  const note = ({ message }: Error) => errors.push(message);
  page.on("pageerror", note);
  await run();
  page.off("pageerror", note);
  expect(errors).toEqual([]);
}

/** Each has a new browser profile, as a first visitor does. */
export const appTest = base.extend<{ app: App }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const site = await startSite();
      await use(site.url);
      site.close();
    },
    { scope: "worker" },
  ],
  app: ({ page, site }, use) => watchingForErrors(page, () => use(new App(page, site))),
});

/** The same, on a device that keeps no spare Python. Few tests kill one, and it costs as much as the first. */
export const test = appTest.extend({
  context: async ({ context }, use) => {
    await withLittleMemory(context);
    await use(context);
  },
});
