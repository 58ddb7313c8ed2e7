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
