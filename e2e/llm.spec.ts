import { expect, type Locator, type Page } from "@playwright/test";
import { fromFragment } from "../src/workspace/links/link";
import { type App, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { type ScriptedLlm, startLlm } from "./support/llm";
import { FEES } from "./support/samples";
import { FLUTILS, flutilsWheel } from "./support/wheel";

const KEY = "key-of-the-scripted-server";
const fenced = (body: string) => `\`\`\`python\ndef test_it():\n    ${body}\n\`\`\``;

function prompts(page: Page): Locator {
  return page.getByRole("list", { name: "Prompts" }).getByRole("button");
}

async function enter(app: App, llm: ScriptedLlm, strategy: string): Promise<void> {
  const dialog = app.page.getByRole("dialog");
  await dialog.getByLabel("Base URL").fill(llm.url);
  await dialog.getByLabel("Model").fill("scripted");
  await dialog.getByLabel("API key").fill(KEY);
  await dialog.getByLabel("Strategy").selectOption(strategy);
  await app.button("Close").click();
}

test("an LLM's tests are repaired, shown, capped and compared", async ({ app, page }) => {
  const llm = await startLlm(KEY, []);
  const exchange = page.getByRole("article");
  try {
    await app.openFiles({ "fees.py": FEES });

    await test.step("with no key, a prompt is copied and its reply pasted", async () => {
      await page.getByRole("tab", { name: "Prompt" }).click();
      await prompts(page).nth(1).click();
      await app.button("Copy prompt").click();
      const copied = await page.evaluate(() => navigator.clipboard.readText());
      expect(copied).toMatch(/where: not \(days <= 0\)\s+and: member/);
      expect(await exchange.locator(".prompt").textContent()).toBe(copied);

      await page
        .getByRole("textbox", { name: "Pasted reply" })
        .fill(fenced("assert late_fee(-2, True) == 1"));
      await app.button("Use this reply").click();
      await page
        .getByRole("button", { name: /Go on to the prompt for path 2, retry 1/ })
        .click({ timeout: 90_000 });
      await expect(exchange).toContainText("with days = -2");
      await page.getByRole("textbox", { name: "Pasted reply" }).fill(fenced("assert late_fee(2, True) == 1"));
      await app.button("Use this reply").click();
      await expect(app.results).toHaveText([/test_late_fee_path_2.*followed path 2/]);
      await expect(app.button("Generate tests")).toBeEnabled();
      await expectAccessible(page, "prompt");
    });

    await test.step("a reply streams in as text, and Stop keeps what was finished", async () => {
      llm.steps.push(fenced("assert late_fee(0, False) == 0"), {
        text: "<img src=x onerror=alert(1)> Thinking",
        ending: "hang",
      });
      await app.choose(/^Generator/, /^LLM/);
      await app.button("Generate tests").click();
      await enter(app, llm, "repair");
      // Path 2 has its test, so it is not asked for again.
      await prompts(page).filter({ hasText: "Path 3" }).click();
      await app.button("Generate tests").click();
      await expect(exchange).toContainText("<img src=x onerror=alert(1)> Thinking");
      await expect(exchange.locator("img")).toHaveCount(0);
      await app.button("Stop").click();
      await page.getByRole("tab", { name: "Tests" }).click();
      expect(await app.textOf("Tests")).toMatch(/late_fee\(2, True\)[\s\S]*late_fee\(0, False\)/);
    });

    await test.step("a wrong value is corrected and flagged, and a fault keeps the tests", async () => {
      const noCredit = { status: 402, body: { error: { message: "Insufficient credits" } } };
      llm.steps.push(fenced("assert late_fee(0, True) == 5"), noCredit);
      await app.choose(/^Generator/, /^Write the tests anew/);
      await expect(app.error).toContainText("no credit left", { timeout: 90_000 });
      await expect(app.result("test_late_fee_path_1")).toContainText(
        "the LLM expected late_fee(0, True) to be 5, and it is 0",
      );
      await expect(app.results).toHaveCount(2);
    });

    await test.step("the experiment stops at the cap, goes on, and travels without key or address", async () => {
      llm.steps.push(fenced("assert late_fee(0, True) == 0"), fenced("assert late_fee(1, True) == 2"));
      await app.choose(/^Generator/, /^Experiment/);
      for (const name of ["intent", "constraints", "symprompt", "described", "repair"])
        await page.getByRole("checkbox", { name: new RegExp(`^${name}`) }).uncheck();
      await app.button("Settings").click();
      await page.getByLabel("Requests a run").fill("1");
      await app.button("Close").click();
      await app.button("Run the experiment").click();
      await expect(page.getByText("Stopped at your cap of 1 request.")).toBeVisible();
      await app.button("Go on with the 2 left").click();
      const rows = page.getByRole("table", { name: "Results" }).getByRole("row");
      await expect(rows.nth(3).getByRole("cell")).toHaveText(["1", ...Array(6).fill("1.00"), "0"]);
      await expect(rows.nth(2).getByRole("cell")).toHaveText([
        "1",
        "0.00",
        "1.00",
        "0.00",
        "0.60",
        "0.50",
        "–",
        "150",
      ]);
      await expect(page.getByRole("table", { name: "The paper's figures" })).toContainText("0.26");
      expect((await app.download("Table as CSV")).text).toContain(
        "scripted,baseline,no,1,1,1,1,0.4,0.25,,150",
      );

      await expectAccessible(page, "experiment");

      const shared = fromFragment(new URL(await app.share()).hash);
      expect(shared.experiment?.suites[0]?.exchanges[0]?.reply).toContain("late_fee(0, True) == 0");
      expect(JSON.stringify(shared)).not.toMatch(new RegExp(`${KEY}|${new URL(llm.url).host}`));
    });
  } finally {
    llm.close();
  }
});

test("exists_as of flutils has seven paths, and a prompt for each", async ({ app, page }) => {
  const kinds = ["directory", "file", "block device", "char device", "FIFO", "socket", ""];
  const replies = [
    "Sure!\n```python\nfrom your_module import exists_as\n\ndef test_it(tmp_path):\n    assert exists_as(tmp_path) == 'directory'\n```",
    "```python\ndef test_it(tmp_path):\n    (tmp_path / 'a').touch()\n    assert exists_as(tmp_path / 'a') == 'file'\n    assert exists_as(tmp_path /",
  ];
  const llm = await startLlm(KEY, replies);
  const exchange = page.getByRole("article");
  try {
    await app.open();
    await app.drop({ [FLUTILS]: flutilsWheel() });
    await app.openFromTree("flutils/pathutils.py");
    await app.focal.selectOption("exists_as");
    await expect(app.paths).toContainText(kinds.map((kind) => `'${kind}'`));
    await page.getByRole("tab", { name: "Prompt" }).click();
    await expect(prompts(page)).toHaveCount(7);
    await prompts(page).nth(5).click();
    await expect(exchange).toContainText(
      /not \(path\.is_fifo\(\)\)\s+and: path\.is_socket\(\)\s+returns: 'socket'/,
    );
    await expect(exchange.locator("mark")).toContainText([
      /^import functools[\s\S]*_PATH = Union/,
      "def normalize_path",
      "def exists_as",
    ]);
    await expect(exchange).not.toContainText("def chmod");
    await app.button("2. definitions it uses").click();
    await expect(
      app.sourceLine("def normalize_path").or(app.sourceLine("singledispatch")).first(),
    ).toBeVisible();
    await expect(app.sourcePane.locator(".line-context.part-2").first()).toBeVisible();

    await app.choose(/^Generator/, /^LLM/);
    await app.button("Settings").click();
    await enter(app, llm, "symprompt");
    // WebAssembly has no grp, which the module imports.
    await app.finish("Generate tests");
    await expect(app.error).toContainText("'grp'");
    // Four empty replies in a row would end the asking.
    llm.steps.push(
      ...replies,
      "",
      "",
      "",
      "def test_it(tmp_path):\n    assert not exists_as(tmp_path / 'b')",
    );
    llm.requests.length = 0;
    await app.button("Stub what is missing").click();
    await expect(app.button("Generate tests")).toBeEnabled({ timeout: 90_000 });
    await expect(app.results).toContainText(["passed, followed path 1", "passed, followed path 2"]);
    expect(
      llm.requests.map(({ prompt }) => prompt.match(/returns: '(.*)'\s+"""\n```\n\nComplete/)?.[1]),
    ).toEqual(kinds);
    expect(llm.requests[2]?.prompt).toMatch(/== 'directory'[\s\S]*== 'file'[\s\S]*def test_exists_as_path_3/);
    await expect(page.getByRole("status", { name: "Usage" })).toHaveText("7 requests, 1,050 tokens");

    await prompts(page).nth(0).click();
    expect(await exchange.locator(".prompt").textContent()).toBe(llm.requests[0]?.prompt);
    await expect(exchange).toContainText(
      "- from your_module import exists_as\n+ from flutils.pathutils import exists_as",
    );
    await prompts(page).nth(1).click();
    await expect(exchange).toContainText(/until the rest parsed\.\s*assert exists_as\(tmp_path \//);
  } finally {
    llm.close();
  }
});

test("the recorded run can be studied with no key, and its tests opened", async ({ app, page }) => {
  await withoutPython(page);
  await page.goto(`${app.site}#example/symprompt`);
  await expect(page.getByRole("heading", { name: /SmolLM3-3B/ })).toBeVisible();
  await expect(page.getByRole("table", { name: "Results" }).getByRole("rowheader")).toHaveCount(6);
  await expect(page.getByRole("table", { name: "Results" })).toContainText(/0\.\d\d to 0\.\d\d/);
  await page.getByRole("button", { name: /symprompt on is_ip_v4/ }).click();
  await expect(page.getByRole("article")).toContainText("Left out here: focal function");
  await expect(app.button("Open its tests beside the graph")).toHaveCount(0);
  await page.getByRole("button", { name: /symprompt on parse_duration/ }).click();
  await prompts(page).nth(1).click();
  await expect(page.getByRole("article")).toContainText(
    /followed path 2[\s\S]*raises: ValueError[\s\S]*Reply/,
  );
  await app.button("Open its tests beside the graph").click();
  expect(await app.textOf("Tests")).toContain("def test_parse_duration_path_2");
});

test("a pasted reply outlasts another tab, an edit and a reload", async ({ app, page }) => {
  const [exchange, box] = [page.getByRole("article"), page.getByRole("textbox", { name: "Pasted reply" })];
  const openTab = (name: string) => page.getByRole("tab", { name }).click();
  const reply = fenced("assert late_fee(0, True) == 0");
  await app.openFiles({ "fees.py": FEES });
  await openTab("Prompt");
  await box.fill(reply);
  await openTab("Output");
  await openTab("Prompt");
  await expect(box).toHaveValue(reply);
  await app.button("Use this reply").click();
  await expect(app.results).toHaveText([/followed path 1/], { timeout: 90_000 });
  await expect(exchange.locator(".reply")).toHaveText(reply);

  await app.sourceLine("def late_fee").click();
  await page.keyboard.press("End");
  await page.keyboard.type("  # edited");
  await expect(exchange).toContainText("Stale: the code or its paths have changed");
  await page.reload();
  await openTab("Prompt");
  await expect(exchange.locator(".reply")).toHaveText(reply);
  await app.button("Go on to the prompt for path 1, as it is now").click();
  await expect(exchange.locator(".prompt")).toContainText("# edited");
  expect(fromFragment(new URL(await app.share()).hash).transcripts).toBeUndefined();
});
