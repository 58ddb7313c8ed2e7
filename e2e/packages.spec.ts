import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { inFolder, runNative, withRealLibraries } from "../test/native";
import { startIndex, wheelOf } from "../test/wheels";
import { App, colleague, test } from "./support/app";
import { expectAccessible } from "./support/axe";

const LIBRARIES = readFileSync("fixtures/projects/libraries.py", "utf8");
const SCALED = `import numpy as np\n\n\n${/def scaled[\s\S]*?largest\n\n/.exec(LIBRARIES)?.[0]}`;

test.use({ serviceWorkers: "allow" });

test("numpy is one press away, works offline, and a link installs nothing unasked", async ({
  app,
  page,
  context,
  browser,
}) => {
  const fetched: string[] = [];
  context.on("request", (request) => fetched.push(request.url()));
  await app.open();
  await app.finish("Generate tests");
  expect(fetched.filter((url) => url.includes("shelf/"))).toEqual([]);

  await app.openFiles({ "tables.py": "" });
  await app.paste("Source", SCALED);
  await expect(page.getByText("This code needs numpy (5.3 MB).")).toBeVisible();
  await expectAccessible(page, "install-offer");
  await app.button("Install").click();
  await expect(page.getByText(/^Installed numpy/)).toBeVisible();
  await app.finish("Generate tests");
  await expect(app.coverage).toHaveText("100% branches");
  const { name, text } = await app.download("Download tests");
  const env = await withRealLibraries();
  const { status, output } = await inFolder({ "tables.py": SCALED, [name]: text }, (folder) =>
    runNative(folder, ["pytest"], env),
  );
  expect(status, output).toBe(0);

  const link = await app.share();
  await expect(page.getByText("The names of its packages").first()).toBeVisible();
  const wheels: string[] = [];
  const reader = await colleague(browser, link, async (theirs) => {
    theirs.on("request", (request) => request.url().endsWith(".whl") && wheels.push(request.url()));
    await theirs.route(/\/runtime\//, () => {});
  });
  await expect(reader.page.getByText(/This code needs numpy 2\.\S+ \(5\.3 MB\)/)).toBeVisible();
  expect(wheels).toEqual([]);
  await reader.page.context().close();

  await app.choose(/^Workspace/, "Keep Pathwise offline");
  await expect(page.getByText("All of Pathwise is saved.")).toBeVisible();
  await context.setOffline(true);
  await page.reload();
  await app.finish("Run tests");
  await expect(app.error).toBeHidden();
  await expect(app.coverage).toHaveText("100% branches");
});

test("a package comes by name from an index, a failure costs nothing, and its code is confined", async ({
  site,
  page,
}) => {
  // The `app` fixture fails on any uncaught error, and the probes cause some in the sandbox.
  const app = new App(page, site);
  const probe = readFileSync("fixtures/probes/page.py", "utf8");
  const index = await startIndex([
    wheelOf("tariffs==1.0", ["rates>=1"], {
      "tariffs/__init__.py": "from rates import VERSION\n",
      "tariffs/probe.py": probe,
    }),
    wheelOf("rates==2.0"),
  ]);
  await app.openFiles({
    "fees.py": "import tariffs\n\n\ndef version():\n    return tariffs.VERSION\n",
    "target.py": `SERVER = "${index.url}/escape"\nIN_LINK = "canary-0123456789ab"\n`,
    "test_fees.py":
      "from fees import version\nfrom tariffs.probe import *\n\n\ndef test_version():\n    assert version() == '2.0'\n",
  });
  await app.button("Settings").click();
  await page.getByLabel("Package index").fill(`${index.url}/simple`);
  await page.keyboard.press("Escape");
  await app.finish("Run tests");
  await app.button("Install…").click();
  const field = page.getByRole("textbox", { name: "Package" });
  await expect(field).toHaveValue("tariffs");
  expect(index.asked).toEqual([]);

  await field.fill("tarifs");
  await page.keyboard.press("Enter");
  await expect(app.error).toContainText("no package named tarifs", { timeout: 60_000 });
  await app.choose("File actions", "Packages…");
  await field.fill("pip install tariffs");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Installed tariffs 1.0 and rates 2.0.")).toBeVisible({ timeout: 60_000 });
  await app.finish("Run tests");
  await expect(
    page.getByText(`${(probe.match(/^def test_/gm)?.length ?? 0) + 1} passed`, { exact: true }),
  ).toBeVisible();
  expect(index.asked.filter((path) => path.startsWith("/escape"))).toEqual([]);
  index.close();
  await app.choose("File actions", "Packages…");
  await expectAccessible(page, "packages");
});

test("a dropped project's tests are listed and run, and its files can be searched", async ({ app, page }) => {
  await app.open();
  await app.dropFromDisk(resolve("fixtures/projects/nested_tests"));
  await expect(page.getByText("The project has 2 test files")).toBeVisible();
  await app.button("Install").click();
  await expect(page.getByText(/^Installed pytest-asyncio/)).toBeVisible();
  await app.finish("Run tests");
  await expect(app.results).toHaveText([
    /test_async\.py::test_ok passed/,
    /test_nested\.py::test_short passed/,
  ]);
  await expect(app.coverage).toHaveText("100% branches");
  await page.getByRole("button", { name: /^All \d+ files/ }).click();
  await expectAccessible(page, "file-tree");
  await page.keyboard.press("Escape");
  await app.openFromTree("unit nested");
  await expect(app.focal).toHaveValue("test_short");
});

test("projects with their own tests, no __init__.py or their own version run when dropped", async ({
  app,
  page,
}) => {
  await app.open();
  await app.dropFromDisk(resolve("fixtures/projects/own_tests"));
  await expect(page.getByText("The project has 1 test file")).toBeVisible();
  await app.finish("Run tests");
  await expect(app.results).toHaveText([/test_cart\.py::test_empty passed/]);
  for (const folder of ["no_init", "own_version"]) {
    await app.dropFromDisk(resolve(`fixtures/projects/${folder}`));
    await expect(app.results).toHaveCount(0);
    await app.finish("Generate tests");
    await expect(app.error, folder).toBeHidden();
    await expect(app.coverage).toHaveText("100% branches");
  }
});

test("a script and a notebook get paths and tests", async ({ app, page }) => {
  await app.open();
  await app.dropFromDisk(resolve("fixtures/projects/bmi.py"));
  await expect(app.focal).toHaveValue("__main__");
  await expect(app.paths).toHaveCount(3);
  await app.finish("Generate tests");
  await expect(app.coverage).toHaveText("100% branches");
  await expectAccessible(page, "script");

  await app.dropFromDisk(resolve("fixtures/projects/notebook.ipynb"));
  await expect(app.focal).toHaveValue("band");
  await expect(app.sourceLine("only IPython runs them: %matplotlib")).toBeVisible();
  await app.finish("Generate tests");
  await expect(app.coverage).toHaveText("100% branches");
  await expectAccessible(page, "notebook");
});
