import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContext, expect, type Page, test } from "@playwright/test";
import { inFolder } from "../test/native";
import { App, withLittleMemory } from "./support/app";
import { makeNextRelease, startHosting } from "./support/hosting";
import { SIGN } from "./support/samples";

test.use({ serviceWorkers: "allow" });

async function expectAbout(page: Page, text: string | RegExp): Promise<void> {
  await page.getByRole("button", { name: "Settings" }).click();
  await expect(page.getByRole("dialog")).toContainText(text, { timeout: 120_000 });
  await page.keyboard.press("Escape");
}

/** Failing costs far less than starting. */
async function breakPython(context: BrowserContext): Promise<void> {
  await context.addInitScript('if (origin === "null") delete globalThis.Worker');
}

function comeBackTo(page: Page): Promise<unknown> {
  return page.evaluate('document.dispatchEvent(new Event("visibilitychange"))');
}

function keptFiles(page: Page, site: string): Promise<string[]> {
  return page.evaluate(
    async (name) => (await (await caches.open(name)).keys()).map(({ url }) => url),
    `pathwise ${site}`,
  );
}

test("one press is enough to work offline, and a new release harms neither a draft nor an open tab", async ({
  context,
  page,
}) => {
  test.slow();
  await withLittleMemory(context);
  const host = await startHosting({ "/cs101/old/": "dist", "/cs101/": "dist" });
  const app = new App(page, `${host.url}/cs101/`);
  const errors: string[] = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  const offer = (tab: Page) => tab.getByRole("button", { name: "New version: reload" });

  await test.step("the visit, at an address without its slash, saves nothing unasked and downloads nothing twice", async () => {
    await page.goto(`${host.url}/cs101?x=1#example/triangles`);
    await expect(app.focal).toBeVisible();
    expect(page.url()).toBe(`${app.site}?x=1#example/triangles`);
    await app.finish("Generate tests");
    expect(host.sent.filter((path) => /\/(z3|sw\.js|NetsWorkbench)/.test(path))).toEqual([]);
    await app.choose("Workspace", "Keep Pathwise offline");
    await expect(page.getByText("All of Pathwise is saved.")).toBeVisible();
    await expectAbout(page, "It works offline.");
    const sent = host.sent.map((path) => path.replace("/cs101/", ""));
    const large = sent.filter((path) => /^(assets|runtime)\//.test(path));
    expect(large.filter((path, index) => large.indexOf(path) !== index)).toEqual([]);
  });

  await test.step("offline, all that the visit did not use works", async () => {
    host.isDown = true;
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
    await page.goto(`${app.site}index.html`);
    await app.paste("Source", SIGN);
    await app.finish("Generate tests");
    await expect(app.results.first()).toContainText("passed");
    await expect(app.paths.filter({ hasText: /infeasible/i })).toHaveCount(1);
    await app.button("Help").click();
    await expect(page.getByRole("dialog", { name: "Manual" })).toContainText("From code to tests");
    await app.button("Close").click();
    await app.button("Lessons").click();
    await page.getByRole("menuitem").first().click();
    await expect(page.getByRole("region", { name: /Exercise|Lesson/ })).toBeVisible();
    await app.choose("Examples", /^Dining philosophers/);
    await expect(page.getByRole("tab", { name: "Analysis" })).toBeVisible();
    await app.button("Settings").click();
    await app.button("Licences").click();
    await expect(page.getByRole("dialog", { name: "Licences" })).toContainText("Mozilla Public License");
    await app.button("Close").click();
    await app.button("Close").click();
    host.isDown = false;
  });

  await breakPython(context);
  const other = new App(await context.newPage(), `${app.site}old/`);
  await test.step("a copy further down is asked for apart, here by its address", async () => {
    await other.open();
    await expectAbout(other.page, "so that it opens with no connection");
    await other.open("?offline");
    await expectAbout(other.page, "It works offline.");
    await other.page.goto("about:blank");
  });

  await inFolder({}, async (next) => {
    await makeNextRelease(next);
    await app.choose("Workspace", "New workspace");
    await app.paste("Source", "def mine():\n    return 1\n");
    const isOld = (url: string): boolean => /assets\/.*(?<!-next)\.js$/.test(url);

    await test.step("a release that is half uploaded is not taken", async () => {
      const whole = readFileSync(join(next, "runtime/worker.js"));
      cpSync("dist/runtime/worker.js", join(next, "runtime/worker.js"));
      host.sites["/cs101/"] = next;
      const outcome = await page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const worker = registration.installing;
        await new Promise((resolve) => worker?.addEventListener("statechange", resolve));
        return worker?.state;
      });
      expect(outcome).toBe("redundant");
      await expect(offer(page)).toBeHidden();
      writeFileSync(join(next, "runtime/worker.js"), `${whole}`);
    });

    await test.step("a whole one is offered, at the price of what changed", async () => {
      host.sent.length = 0;
      await comeBackTo(page);
      await expect(offer(page)).toBeVisible({ timeout: 120_000 });
      expect(host.sent.filter((path) => path.includes("runtime/"))).toEqual(["/cs101/runtime/worker.js"]);
    });

    await test.step("a new tab has it, and the old tab still finds files that the host no longer has", async () => {
      const newer = new App(await context.newPage(), app.site);
      await newer.open("#example/triangles");
      await expectAbout(newer.page, /It works offline.*build next/);
      await expect(offer(newer.page)).toBeHidden();
      await newer.page.close();
      await page.getByRole("tab", { name: "Mutants" }).click();
      await app.choose("Teach", "Grade hand-ins");
      await expect(page.getByRole("heading", { name: /Grad/ })).toBeVisible();
      await app.button("Paths").click();
    });

    await test.step("the reload keeps the last keystroke, and the old release goes", async () => {
      host.isDown = true;
      await app.append("Source", "# last");
      await offer(page).click();
      await expect(offer(page)).toBeHidden();
      await expectAbout(page, /It works offline.*build next/);
      expect(await app.textOf("Source")).toMatch(/^def mine\(\):\n.*\n\s*# last/);
      expect((await keptFiles(page, app.site)).filter(isOld)).toEqual([]);
    });
  });

  await test.step("the other copy still works offline", async () => {
    await other.open("#example/triangles");
    await expect(other.paths.first()).toBeVisible();
    await expect(other.page.locator("meta[name=pathwise-release]")).not.toHaveAttribute("content", "next");
    await other.page.close();
  });

  await test.step("whatever is served at the address next is shown at once", async () => {
    await inFolder({ "index.html": "<h1>Another program</h1>" }, async (folder) => {
      Object.assign(host, { isDown: false, sites: { "/cs101/": folder } });
      await page.reload();
      await expect(page.getByRole("heading")).toHaveText("Another program");
    });
  });
  expect(errors).toEqual([]);
  host.close();
});

test("a frame saves nothing, full storage is reported, and a silent host is not waited for", async ({
  context,
  page,
}) => {
  const host = await startHosting({ "/pathwise/": "dist" });
  host.url = host.url.replace("127.0.0.1", "localhost");
  const app = new App(page, `${host.url}/pathwise/`);
  await breakPython(context);

  await page.goto(`${app.site}licenses.md`);
  await page.evaluate(
    (src) =>
      document.body.replaceChildren(
        Object.assign(document.createElement("iframe"), { src, width: 1300, height: 800 }),
      ),
    app.site,
  );
  const frame = page.frameLocator("iframe");
  await expect(frame.getByText("Python could not start")).toBeVisible();
  await frame.getByRole("button", { name: "Settings" }).click();
  await expect(frame.getByRole("dialog")).toContainText("cannot be kept for use offline here");

  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: host.url, quotaSize: 100_000 });
  await app.open("?offline");
  await expectAbout(page, "could not be saved");
  await session.send("Storage.overrideQuotaForOrigin", { origin: host.url });
  await comeBackTo(page);
  await expectAbout(page, "It works offline.");

  host.isSilent = true;
  await page.reload();
  await expect(app.paths.first()).toBeVisible();
  host.close();
});
