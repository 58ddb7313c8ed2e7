import { expect } from "@playwright/test";
import { fromFragment } from "../src/workspace/links/link";
import { colleague, test, withoutPython } from "./support/app";
import { testInOpenTab } from "./support/open-tab";
import { FEES, FEES_FILES, FEES_TESTS } from "./support/samples";

test("a colleague sees the files, tests, selection and results, and runs nothing by opening them", async ({
  app,
  page,
  browser,
}) => {
  await app.openFiles({ ...FEES_FILES, "notes.py": "UNUSED = 1\n" });
  await app.finish("Run tests");
  await app.button("Path 2").click();
  await page.evaluate(() => navigator.clipboard.writeText("as it was"));
  const link = await app.share();
  const contents = page.getByRole("list", { name: "Contents" }).getByRole("listitem");
  await expect(contents).toHaveText(["fees.py", "test_fees.py", /The test results/]);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("as it was");
  await app.button("Copy").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await expect(page.getByText(`${link.length.toLocaleString("en")} characters`)).toBeVisible();
  await expect(page.getByText("others cannot open it")).toBeVisible();
  const file = await app.download("Download the workspace file");

  await test.step("another file goes in by choice, and what the function does not need can be left out", async () => {
    await page.getByText("Choose what it holds").click();
    await page.getByRole("checkbox", { name: "notes.py" }).check();
    await expect(contents).toHaveText(["fees.py", "test_fees.py", "notes.py", /The test results/]);
    await page.getByRole("checkbox", { name: "notes.py" }).uncheck();
    await page.getByRole("checkbox", { name: "Leave out" }).check();
    const field = page.getByRole("textbox", { name: "Link" });
    await expect(field).not.toHaveValue(link);
    const { files, results } = fromFragment(new URL(await field.inputValue()).hash);
    expect(files.map(({ path }) => path)).toEqual(["fees.py", "test_fees.py"]);
    expect(files[0]?.text).not.toContain("unrelated");
    expect(results?.run.tests.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
  });

  await test.step("a public address takes the place of this computer's", async () => {
    await page.getByLabel("Public address").fill("https://pathwise.example/app/");
    await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(
      /^https:\/\/pathwise\.example\/app\/#v1\./,
    );
    await expect(page.getByText("others cannot open it")).toBeHidden();
  });

  const other = await colleague(browser, app.site);
  await other.page.addInitScript(() => {
    const { postMessage } = MessagePort.prototype;
    const operations: string[] = [];
    Object.assign(window, { operations });
    MessagePort.prototype.postMessage = function (...args: [unknown]) {
      if (typeof args[0] === "string") operations.push(JSON.parse(args[0]).op);
      postMessage.apply(this, args);
    };
  });
  const askedOfPython = (): Promise<string[]> => other.page.evaluate("[...new Set(operations)]");
  await other.page.goto("about:blank");
  await other.page.goto(link);
  const fromSender = other.page.getByText("The sender's results");
  await expect(fromSender).toBeVisible();
  await expect(other.coverage).toHaveText("75% branches");
  await expect(other.button("Path 2")).toHaveAttribute("aria-pressed", "true");
  expect([await other.textOf("Source"), await other.textOf("Tests")]).toEqual([FEES, FEES_TESTS]);
  // Python is up, and has only been asked about the syntax.
  await expect.poll(askedOfPython, { timeout: 60_000 }).toEqual(["check"]);
  await other.finish("Run tests");
  await expect(fromSender).toBeHidden();
  expect(await askedOfPython()).toContain("measure");

  await test.step("the workspace file does as the link does", async () => {
    await other.choose("Examples", /Primes/);
    await other.drop({ [file.name]: file.text });
    await expect(fromSender).toBeVisible();
    await expect(other.button("Path 2")).toHaveAttribute("aria-pressed", "true");
  });
  await other.page.context().close();
});

testInOpenTab("results quote no file that the link leaves out", async ({ app, page }) => {
  const test = 'import glob\n\ndef test_reads():\n    print(open(glob.glob("*.txt")[0]).read())\n';
  await app.openFiles({ "fees.py": FEES, "test_fees.py": test, "diary.txt": "dear diary" });
  await app.finish("Run tests");
  const shared = fromFragment(new URL(await app.share()).hash);
  expect(shared.results?.run.tests).toHaveLength(1);
  expect(JSON.stringify(shared)).not.toContain("diary");
  await expect(page.getByText("1 test no longer passes")).toBeVisible();
  await page.keyboard.press("Escape");
});

test("a draft survives reloads, examples, and links whole, cut or damaged", async ({ app, page }) => {
  await withoutPython(page);
  await app.openFiles(FEES_FILES);
  const link = page.url();
  await app.paste("Source", "def mine():\n    return 1\n");
  await page.reload();
  await expect(app.focal).toHaveValue("mine");

  await page.goto(link.slice(0, -30));
  await expect(app.error).toContainText("cut short");
  await page.goto(link.slice(0, -30) + "A".repeat(30));
  await expect(app.error).toContainText("damaged");
  await expect(app.focal).toHaveValue("mine");

  await page.goto(link);
  await expect(app.focal).toHaveValue("late_fee");
  await app.button("Go back to it").click();
  await expect(app.focal).toHaveValue("mine");

  await app.choose("Examples", /Primes/);
  await app.append("Source", "# edited");
  await page.reload();
  await expect(app.focal).toHaveValue("primes_below");
  await app.choose("Workspace", /fees\.py/);
  await expect(app.focal).toHaveValue("mine");
});

test("a link too long for chat programs comes with a warning", async ({ app, page }) => {
  await withoutPython(page);
  const numbers = Array.from({ length: 900 }, (_, index) => (index * 7919) ** 2 % 100_003);
  await app.openFiles({ "table.py": `TABLE = [${numbers}]\n\n\n${FEES}` });
  await app.share();
  await expect(page.getByText("may cut a link this long")).toBeVisible();
});

test("Share copies the link where the browser has no clipboard API", async ({ app, page }) => {
  await withoutPython(page);
  await app.open();
  await page.evaluate(() => {
    Object.assign(window, { clipboard: navigator.clipboard });
    Object.defineProperty(navigator, "clipboard", { value: undefined });
  });
  const link = await app.share();
  await app.button("Copy").click();
  await expect(app.button("Copied")).toBeVisible();
  expect(await page.evaluate("clipboard.readText()")).toBe(link);
});
