import { expect } from "@playwright/test";
import { fromFragment } from "../src/workspace/link";
import { test } from "./support/app";
import { startLlm } from "./support/llm";
import { FEES } from "./support/samples";

const KEY = "key-of-the-scripted-server";
const REPLIES = [
  "Here it is:\n```python\nfrom your_module import late_fee\n\ndef test_late_fee_path_1():\n    assert late_fee(0, True) == 0\n```",
  "```python\ndef test_late_fee_path_2():\n    assert late_fee(-2, True) == 0\n```",
  "```python\ndef test_late_fee_path_3():\n    assert late_fee(4, False) == 8\n    assert late_fee(5,",
];

test("an LLM is prompted once for each path, and its tests are judged like any other", async ({
  app,
  page,
}) => {
  const llm = await startLlm(KEY, REPLIES);
  try {
    await app.openFiles({ "fees.py": FEES });
    await app.choose("Generator", /^LLM/);
    await app.button("Generate tests").click();
    await page.getByLabel("Base URL").fill(llm.url);
    await page.getByLabel("Model").fill("scripted");
    await page.getByLabel("API key").fill("a-wrong-key");
    await app.button("Close").click();
    await app.finish("Generate tests");
    await expect(app.error).toContainText(/401.*Check the API key/);
    await expect(app.error).not.toContainText("a-wrong-key");

    await app.button("Settings").click();
    await page.getByLabel("API key").fill(KEY);
    await app.button("Close").click();
    await app.finish("Generate tests");
    await expect(app.results).toContainText([
      "followed path 1",
      /Meant for path 2.*days = -2/,
      "passed, followed path 3",
    ]);
    expect(await app.textOf("Tests")).not.toContain("your_module");

    expect(llm.requests.map(({ model }) => model)).toEqual(["scripted", "scripted", "scripted"]);
    expect(llm.requests[1]?.prompt).toMatch(
      /late_fee\(0, True\)[\s\S]*where: not \(days <= 0\)\s+and: member/,
    );
    expect(llm.requests[1]?.prompt).not.toContain("unrelated");
    await page.getByRole("tab", { name: "Prompt" }).click();
    await expect(page.getByRole("heading", { name: "Prompt for path 3" })).toBeVisible();

    const shared = JSON.stringify(fromFragment(new URL(await app.share()).hash));
    const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    expect(shared + stored).not.toContain(KEY);
    expect(shared).not.toContain(llm.url);
  } finally {
    llm.close();
  }
});
