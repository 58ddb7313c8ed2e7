import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { App, test } from "./support/app";
import { tryEscapes } from "./support/escapes";
import { startServer } from "./support/servers";

const secret = (): string => `canary-${randomBytes(6).toString("hex")}`;

test("Python from a link reaches neither the key, nor the page's storage, nor another server", async ({
  page,
  site,
}) => {
  // The `app` fixture fails on any uncaught error, and the probes cause some in the sandbox.
  const app = new App(page, site);
  const paths: string[] = [];
  let connections = 0;
  const other = await startServer((request, response) => {
    paths.push(request.url ?? "");
    response.writeHead(200, { "access-control-allow-origin": "*" }).end();
  });
  other.server.on("connection", () => connections++);
  const [key, stored, inLink] = [secret(), secret(), secret()];

  try {
    await app.open();
    await page.evaluate(async (value) => {
      localStorage.setItem("secret", value);
      await new Promise((resolve) => indexedDB.open(value).addEventListener("success", resolve));
      await caches.open(value);
    }, stored);
    await app.button("Settings").click();
    await page.getByLabel("Base URL").fill(other.url);
    await page.getByLabel("API key").fill(key);
    await app.button("Close").click();

    await app.openFiles({
      "target.py": `SERVER = "${other.url}"\nIN_LINK = "${inLink}"\n\n\ndef nothing():\n    pass\n`,
      "test_target.py": readFileSync("fixtures/probes/page.py", "utf8"),
    });
    await expect(app.focal).toHaveValue("nothing");
    await app.finish("Run tests");
    await expect(app.results).toHaveCount(5);
    for (const result of await app.results.all()) await expect.soft(result).toContainText("passed");

    await test.step("the key was in the page all along", async () => {
      await app.button("Settings").click();
      await expect(page.getByLabel("API key")).toHaveValue(key);
    });

    await test.step("Python would gain nothing if it got hold of the whole worker", async () => {
      const worker = page.workers().find((each) => each.url().startsWith("data:"));
      const outcomes = await worker?.evaluate(tryEscapes, other.url);
      expect(outcomes).toEqual({ origin: "null", worked: ["control"] });
    });

    expect(connections).toBe(0);
    await page.evaluate((url) => fetch(`${url}/control`).then(() => {}), other.url);
    expect(paths).toEqual(["/control"]);
    expect(connections).toBeGreaterThan(0);
  } finally {
    other.close();
  }
});
