import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "./support/app";

test("the code, graph and paths need under 1.4 MB, and neither the editor nor Python", async ({
  app,
  page,
}) => {
  const bodies: Promise<Buffer>[] = [];
  const urls: string[] = [];
  page.on("response", (response) => {
    urls.push(response.url());
    const body = response.body();
    // One that comes after the count may still be under way when the page closes.
    body.catch(() => {});
    bodies.push(body);
  });
  await page.route(/assets\/(MonacoEditor|editor\.api|monaco)-/, () => {});
  const editorAsked = page.waitForRequest(/assets\/MonacoEditor-/);
  await app.open();
  await editorAsked;
  await expect(app.paths).toHaveCount(5);
  await expect(app.sourcePane).toContainText('return "equilateral"');
  const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_400_000);
  expect(urls.filter((url) => /runtime\/|sandbox|NetsWorkbench|streaming/.test(url))).toEqual([]);
});

test("a part that cannot be fetched is put down to the connection, and a reload mends it", async ({
  app,
  page,
}) => {
  await page.route("**/generate-*.js", (route) => route.abort());
  await app.open();
  await app.button("Generate tests").click();
  await expect(app.error).toContainText("Check your connection and reload", { timeout: 60_000 });
  await page.unroute("**/generate-*.js");
  await page.reload();
  await app.finish("Generate tests");
  expect(await app.textOf("Tests")).toContain("def test_");
});

test("a dropped connection is survived, and an idle tab draws nothing and lets Python go", async ({
  app,
  page,
  context,
}) => {
  await page.clock.install();
  await page.route(/python_stdlib/, (route) => route.abort());
  await app.open();
  await expect(page.getByText(/^Fetching Python: [1-8]\.\d of \d+\.\d MB/)).toBeVisible();
  await expect(page.getByText(/Python could not start.*did not arrive/)).toBeVisible();
  const again: string[] = [];
  context.on("request", (request) => request.url().includes(".zst") && again.push(request.url()));
  await page.unroute(/python_stdlib/);
  await page.evaluate('dispatchEvent(new Event("online"))');
  await expect(page.getByText("Python could not start")).toBeHidden();
  await app.finish("Generate tests");
  expect(again).toEqual([expect.stringContaining("python_stdlib")]);

  const framesAskedFor = () =>
    page.evaluate(async () => {
      const ask = window.requestAnimationFrame;
      let count = 0;
      window.requestAnimationFrame = (callback) => ++count && ask(callback);
      await new Promise((resolve) => setTimeout(resolve, 500));
      window.requestAnimationFrame = ask;
      return count;
    });
  await expect.poll(framesAskedFor).toBe(0);
  const picture = () => page.locator(".graph-canvas").screenshot();
  const before = await picture();
  await app.button("Path 2").click();
  await expect.poll(async () => before.equals(await picture())).toBe(false);

  const sandboxes = page.locator("iframe[title='Python sandbox']");
  await expect(sandboxes).toHaveCount(1);
  await page.clock.fastForward("02:00");
  await expect(sandboxes).toHaveCount(0);
  await page.mouse.move(300, 300);
  await expect(sandboxes).toHaveCount(1);
  await app.finish("Run tests");
  await expect(app.coverage).toHaveText("100% branches");
  expect(again).toHaveLength(1);
});
