import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, type Page, test } from "@playwright/test";
import { DOWNLOADS } from "../src/runtime/runtime-files";
import { inFolder } from "../test/native";
import { App, withoutPython } from "./support/app";
import { FEES } from "./support/samples";

/** Without what `npm test` has put in the environment, as in a user's shell. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache)$)|INIT_CWD|FORCE_COLOR)/.test(name),
  ),
);
const PROJECT = { "my work/fees.py": FEES, "my work/package.json": "{}" };

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout.trim();
}

const install = (cwd: string, ...args: string[]) =>
  run(cwd, "npm", "install", "--no-audit", "--no-fund", ...args);

async function expectWorking(command: string, cwd: string, page: Page): Promise<void> {
  const { functions } = JSON.parse(
    await run(cwd, command, "generate", "fees.py", "--function=late_fee", "--json"),
  );
  expect(functions[0].paths.map(({ status }: { status: string }) => status)).toEqual(
    Array(3).fill("followed"),
  );

  const server = spawn(command, ["fees.py", "--port=0", "--no-open"], { cwd, env });
  try {
    const [url] = await once(createInterface(server.stdout), "line");
    const app = new App(page, url);
    // The command has just shown that this Python works.
    await withoutPython(page);
    await app.open();
    await expect(app.paths).toHaveCount(3);
    for (const file of ["sw.js", "licenses.md", "sandbox.html", ...Object.values(DOWNLOADS).flat()])
      expect((await page.request.head(new URL(file, url).href)).status(), file).toBe(200);
  } finally {
    server.kill();
  }
}

test("installed from its tarball, the command generates tests and serves the page", async ({ page }) => {
  await inFolder(PROJECT, async (folder) => {
    const project = join(folder, "my work");
    // Other tests are reading the build, so it must not be made again.
    const tarball = await run(".", "npm", "pack", "--ignore-scripts", "--pack-destination", folder);
    await install(project, "--offline", join(folder, tarball));
    expect(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
      "pathwise",
    ]);
    await expectWorking(join(project, "node_modules/.bin/pathwise"), project, page);
  });
});

test.describe("from the last commit", () => {
  test.skip(
    !process.env.PATHWISE_FROM_GIT,
    "Each downloads and builds everything. Set PATHWISE_FROM_GIT=1 to run them.",
  );
  test.describe.configure({ timeout: 900_000 });

  async function withClone(work: (clone: string, project: string) => Promise<void>): Promise<void> {
    await inFolder(PROJECT, async (folder) => {
      await run(folder, "git", "clone", "--quiet", process.cwd(), "clone");
      await work(join(folder, "clone"), join(folder, "my work"));
    });
  }

  test("a clone that was never built packs a tarball that works", ({ page }) =>
    withClone(async (clone, project) => {
      await install(project, join(clone, await run(clone, "npm", "pack", "--silent")));
      await expectWorking(join(project, "node_modules/.bin/pathwise"), project, page);
    }));

  test("installing a clone's packages builds nothing", () =>
    withClone(async (clone) => {
      await run(clone, "npm", "ci", "--no-audit");
      await install(clone);
      expect(["node_modules/vite", "dist"].map((path) => existsSync(join(clone, path)))).toEqual([
        true,
        false,
      ]);
    }));

  test("a git URL installs into a project", ({ page }) =>
    withClone(async (clone, project) => {
      await install(project, `git+${pathToFileURL(clone)}`);
      await expectWorking(join(project, "node_modules/.bin/pathwise"), project, page);
    }));

  test("a git URL installs globally", ({ page }) =>
    withClone(async (clone, project) => {
      await install(project, "--global", "--prefix", project, `git+${pathToFileURL(clone)}`);
      await expectWorking(join(project, "bin/pathwise"), project, page);
    }));
});
