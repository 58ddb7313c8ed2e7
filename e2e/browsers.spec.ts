import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { toFragment } from "../src/workspace/links/link";
import { newWorkspace } from "../src/workspace/schema";
import type { Driver } from "./browsers/driver";
import { startFirefox } from "./browsers/firefox";
import { isSpinning } from "./browsers/threads";
import { startWebKit } from "./browsers/webkit";
import { findOnPath } from "./support/browser";
import { tryEscapes } from "./support/escapes";
import { startHosting } from "./support/hosting";
import { FEES, FEES_TESTS, SIGN } from "./support/samples";
import { startServer } from "./support/servers";

const BROWSERS = [
  {
    name: "Firefox",
    path: process.env.PATHWISE_FIREFOX || findOnPath("firefox-esr"),
    start: startFirefox,
    lack: "No firefox-esr is on PATH. Name a Firefox in PATHWISE_FIREFOX.",
  },
  {
    name: "WebKit",
    path: process.env.PATHWISE_WEBKIT,
    start: startWebKit,
    lack: "Name a WebKitWebDriver in PATHWISE_WEBKIT.",
  },
];

const button = (name: string): string =>
  `//button[normalize-space()="${name}" or @aria-label="${name}"][not(@disabled)]`;
const named = (name: string): string => `//*[@aria-label="${name}"]`;
const RESULTS = `${named("Test results")}/li`;

function linkTo(files: Record<string, string>): string {
  const list = Object.entries(files).map(([path, text]) => ({ path, text }));
  return toFragment(newWorkspace(list, list[0]?.path ?? ""));
}

function handlesFor(driver: Driver) {
  const textsOf = (xpath: string): Promise<string[]> =>
    driver.evaluate(
      `(found => Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index).textContent))(document.evaluate(${JSON.stringify(xpath)}, document, null, 7))`,
    );
  const see = (xpath: string, ...texts: string[]): Promise<void> =>
    expect
      .poll(() => textsOf(xpath), { timeout: 120_000, message: xpath })
      .toEqual(texts.map((text) => expect.stringContaining(text)));
  const press = async (name: string): Promise<void> => {
    await see(button(name), "");
    await driver.click(button(name));
  };
  const open = async (fragment: string, focal: string): Promise<void> => {
    await driver.evaluate(`location.hash = ${JSON.stringify(fragment)}`);
    await expect
      .poll(() => driver.evaluate(`document.querySelector("[aria-label=Function]")?.value`))
      .toBe(focal);
  };
  return { textsOf, see, press, open };
}

async function journey(driver: Driver, name: string): Promise<void> {
  const { textsOf, see, press, open } = handlesFor(driver);
  const host = await startHosting({ "/testing/": "dist", "/probe/": "dist" });
  const site = `${host.url}/testing/`;
  let connections = 0;
  const other = await startServer((_, response) =>
    response.writeHead(200, { "access-control-allow-origin": "*" }).end(),
  );
  other.server.on("connection", () => connections++);

  await test.step("a worker in the sandbox has no network and no storage", async () => {
    // In Python's place, it gives its findings as the reason why it could not start.
    host.replaced["/probe/runtime/worker.js"] = `onmessage = async ({ ports }) =>
      ports[0].postMessage({ kind: "crashed", text: JSON.stringify(await (${tryEscapes})("${other.url}")) })`;
    host.replaced["/probe/sw.js"] = "";
    await driver.goto(`${host.url}/probe/`);
    const report = '//p[contains(., "Python could not start")]';
    await see(report, "worked");
    expect((await textsOf(report))[0]).toContain(JSON.stringify({ origin: "null", worked: ["control"] }));
    expect(connections).toBe(0);
  });

  await test.step("one press keeps the page, and all that follows is offline", async () => {
    await driver.goto(site);
    await press("Settings");
    await press("Keep Pathwise offline");
    await see('//*[@role="dialog"]', "It works offline.");
    await driver.goto("about:blank");
    host.isDown = true;
    await driver.goto(site + linkTo({ "fees.py": FEES }));
  });

  await test.step("typing redraws the paths, and the generated tests follow them", async () => {
    await see(`${named("Paths")}[self::ol or self::ul]/li`, "days <= 0", "member", "2 * days");
    // Once it has its colours, the editor has settled.
    const lastLine = `${named("Source code")}//*[@class="view-line"][contains(., "*")][.//span[.="return"]]`;
    await see(lastLine, "return");
    await driver.click(lastLine);
    await driver.type(" + 7");
    await see(`${named("Paths")}[self::ol or self::ul]/li`, "days <= 0", "member", "2 * days + 7");
    await press("Generate tests");
    await see(`${RESULTS}[not(contains(., "more_cases"))]`, "passed", "passed", "passed");
    await see(named("Coverage"), "100% branches");
    mkdirSync("test-results/pictures", { recursive: true });
    writeFileSync(`test-results/pictures/${name}.png`, await driver.screenshot());
  });

  await test.step("Z3 proves a path infeasible, and a net is searched", async () => {
    await open(linkTo({ "signs.py": SIGN }), "sign");
    await press("Generate tests");
    await see(`${named("Paths")}/li[contains(., "cannot both hold")]`, "infeasible");
    await driver.evaluate('location.hash = "#example/dining-philosophers"');
    await press("Analysis");
    await press("Analyse");
    await see('//*[@aria-label="Analysis"][self::output or @role="status"]', "edges complete");
  });

  await test.step("Python reaches neither the page nor a server", async () => {
    const target = `SERVER = "${other.url}"\nIN_LINK = "canary-0123456789ab"\n\n\ndef nothing():\n    pass\n`;
    await driver.evaluate('localStorage.setItem("secret", "canary-ba9876543210")');
    await open(
      linkTo({ "target.py": target, "test_target.py": readFileSync("fixtures/probes/page.py", "utf8") }),
      "nothing",
    );
    await press("Run tests");
    await see(RESULTS, ...Array(5).fill("passed"));
  });

  await test.step("Stop ends code that nothing inside Python can interrupt", async () => {
    const stuck = `${FEES_TESTS}\n\ndef test_stuck():\n    sum(range(10**12))\n`;
    await open(linkTo({ "fees.py": FEES, "test_fees.py": stuck }), "late_fee");
    await press("Run tests");
    await see(RESULTS, "passed", "passed");
    const watchesThreads = driver.endsAnyThread && process.platform === "linux";
    if (watchesThreads) expect(await isSpinning(driver.pid)).toBe(true);
    await press("Stop");
    await see('//p[starts-with(., "Stopped")]', "What was finished is kept");
    if (watchesThreads) await expect.poll(() => isSpinning(driver.pid), { timeout: 120_000 }).toBe(false);
  });

  await test.step("a new Python takes over", async () => {
    await open(
      linkTo({ "signs.py": SIGN, "test_signs.py": "def test_again():\n    assert 1 + 1 == 2\n" }),
      "sign",
    );
    await press("Run tests");
    await see(RESULTS, "passed");
  });

  expect(connections).toBe(0);
  await driver.evaluate(`fetch("${other.url}").then(({ status }) => status)`);
  expect(connections).toBeGreaterThan(0);
  host.close();
  other.close();
}

for (const { name, path, start, lack } of BROWSERS) {
  test(`the main flow and the sandbox's guards hold in ${name}`, async () => {
    if (!path) console.warn(`${name} is not tried. ${lack}`);
    test.skip(!path, lack);
    test.slow();
    const driver = await start(path ?? "");
    test.info().annotations.push({ type: "version", description: driver.version });
    try {
      await journey(driver, name);
    } catch (error) {
      writeFileSync(test.info().outputPath("failure.png"), await driver.screenshot().catch(() => ""));
      throw error;
    } finally {
      await driver.close();
    }
  });
}
