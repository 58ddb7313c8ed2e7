import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { App, test, withoutPython } from "./support/app";
import { startServer } from "./support/servers";

/** It holds the results of a run. */
const SHARED = readFileSync("fixtures/version-1/link.txt", "utf8")
  .trim()
  .replace(/^[^#]*/, "");

test("the page has a strict policy and a preview with a picture", async ({ app, page, request }) => {
  await withoutPython(page);
  await app.open();
  const meta = (selector: string) => page.locator(`meta[${selector}]`).getAttribute("content");
  const policy = await meta('http-equiv="Content-Security-Policy"');
  expect(policy).toMatch(/^default-src 'none'; script-src 'self' 'wasm-unsafe-eval' 'sha256-[^ ]+'; /);
  expect(policy).toContain("img-src 'self' data:;");
  expect(policy).toContain("connect-src *;");
  const refused = await page.evaluate(
    (site) =>
      new Promise((done) => {
        const directives: string[] = [];
        addEventListener(
          "securitypolicyviolation",
          (event) => directives.push(event.effectiveDirective) === 2 && done(directives.sort()),
        );
        document.head.append(
          Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }),
        );
        new Image().src = `${site.replace("127.0.0.1", "localhost")}icon.svg`;
      }),
    app.site,
  );
  expect(refused).toEqual(["img-src", "script-src-elem"]);

  expect(await meta('property="og:title"')).toBe("Pathwise");
  expect(await meta('property="og:description"')).toBe(await meta('name="description"'));
  const picture = await request.get(new URL((await meta('property="og:image"')) ?? "", app.site).href);
  expect((await picture.body()).subarray(1, 4).toString()).toBe("PNG");
});

test("every dependency that is shipped has its licence beside it", () => {
  const wheels = readFileSync("src/python/wheels.txt", "utf8").match(/^\w+(?===)/gm) ?? [];
  const shipped = {
    dist: [
      ...wheels,
      "Pyodide",
      "CPython",
      "z3-solver",
      "tree-sitter-python",
      "web-tree-sitter",
      "monaco-editor",
      "workbox-core",
      "@fontsource-variable/inter",
      "@fontsource-variable/source-code-pro",
    ],
    "dist-cli": ["commander", "sirv", "open", "zod", "tree-sitter-python"],
  };
  for (const [folder, names] of Object.entries(shipped)) {
    const sections = readFileSync(`${folder}/licenses.md`, "utf8").split(/^## /m);
    for (const name of ["Pathwise", ...names]) {
      const texts = sections.filter((section) => section.split("\n")[0]?.split(/,? /).includes(name));
      expect.soft(texts.join(), `${name} in ${folder}`).toMatch(/warrant/i);
    }
  }
});

test("where the page cannot start, it says why", async ({ page, site }) => {
  const { error } = new App(page, site);
  await page.goto(pathToFileURL(resolve("dist/index.html")).href);
  await expect(error).toContainText("will not run Pathwise from a file");

  const slashless = await startServer(({ url = "" }, response) => {
    if (url === "/pathwise")
      response.writeHead(200, { "content-type": "text/html" }).end(readFileSync("dist/index.html"));
    else response.writeHead(url === "/pathwise/" ? 302 : 404, { location: "/pathwise" }).end();
  });
  await page.goto(`${slashless.url}/pathwise`);
  await expect(error).toContainText("the address must end in a slash");
  slashless.close();

  await page.addInitScript("delete globalThis.WebAssembly");
  await page.goto(site);
  await expect(error).toContainText("WebAssembly switched off");
});

test("where Python cannot start, the code, the graph and shared results still show", async ({
  app,
  page,
}) => {
  const causes = {
    "pyodide.asm.wasm.zst gave status 403": () =>
      page.route(/pyodide\.asm\.wasm/, (route) => route.fulfill({ status: 403 })),
    "refused its worker": () =>
      page.route(/sandbox\.html/, (route) =>
        route.fulfill({
          contentType: "text/html",
          body: readFileSync("dist/sandbox.html", "utf8").replace("worker-src data:", "worker-src 'none'"),
        }),
      ),
  };
  for (const [cause, arrange] of Object.entries(causes)) {
    await page.unrouteAll();
    await arrange();
    await page.goto("about:blank");
    await app.open(SHARED);
    await expect(page.getByText(/Python could not start.*nothing can be run/)).toContainText(cause);
    await expect(app.sourceLine("def ").first()).toBeVisible();
    await expect(page.getByRole("region", { name: "Graph" }).locator("canvas").first()).toBeVisible();
    await expect(app.results.first()).toContainText("passed");
    await app.finish("Run tests");
    await expect(app.error).toContainText(cause);
    await expect(app.results.first()).toContainText("passed");
  }
});
