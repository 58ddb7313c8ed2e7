import { expect, type Locator, type Page } from "@playwright/test";
import { PROVIDER_NAMES, type ProviderName } from "../src/llm/providers";
import { test, withoutPython } from "./support/app";
import { type ScriptedLlm, startLlm } from "./support/llm";
import { FATAL, LOADING, PASSING } from "./support/llm-faults";

// Every provider is a server on another port of loopback, so each request needs CORS.

const KEY = "key-of-the-scripted-server";

function connection(page: Page): Locator {
  return page.getByRole("status", { name: "Connection" });
}

async function useServer(page: Page, provider: ProviderName, llm: ScriptedLlm): Promise<void> {
  await page.getByLabel("Provider").selectOption(provider);
  await page.getByLabel("Base URL").fill(llm.url);
  await page.getByLabel("API key").fill(KEY);
  await page.getByLabel("Model").fill("scripted");
}

test("each provider is spoken to in its own form, and each fault gets its remedy", async ({ app, page }) => {
  await withoutPython(page);
  await app.open();
  await app.button("Settings").click();
  const tryIt = () => app.button("Test connection").dispatchEvent("click");

  for (const provider of PROVIDER_NAMES) {
    const llm = await startLlm(KEY, [], provider);
    await test.step(provider, async () => {
      await useServer(page, provider, llm);
      await app.button("List models").dispatchEvent("click");
      await expect(connection(page)).toContainText("has 2 models");
      llm.steps.push({ text: "OK", reasoning: "Hm." });
      await tryIt();
      await expect(connection(page)).toHaveText("Connected: scripted replied.");

      for (const [, step, remedy] of FATAL.filter(([owner]) => owner === provider)) {
        const asked = llm.requests.length;
        llm.steps.push(step);
        await tryIt();
        await expect.poll(() => llm.requests.length, { intervals: [20] }).toBe(asked + 1);
        await expect(connection(page)).toContainText(remedy);
      }
      for (const [, step, pause] of PASSING.filter(([owner]) => owner === provider)) {
        llm.steps.push(step, "OK");
        await tryIt();
        await expect.poll(() => llm.steps.length, { intervals: [50] }).toBe(0);
        await expect(connection(page)).toContainText("Connected");
        const [refused, answered] = llm.requests.slice(-2).map(({ at }) => at);
        expect(Number(answered) - Number(refused)).toBeGreaterThanOrEqual(pause - 5);
      }

      await page.getByLabel("API key").fill("a-wrong-key");
      await tryIt();
      await expect(connection(page)).toContainText("Check the API key");
      await expect(connection(page)).not.toContainText("a-wrong-key");
    });
    llm.close();
  }

  const llm = await startLlm(KEY, Array(4).fill({ ...LOADING, headers: { "retry-after": "0" } }), "ollama");
  await test.step("a server that goes on loading, keeps pages out, or is down", async () => {
    await useServer(page, "ollama", llm);
    await tryIt();
    await expect(connection(page)).toContainText(/Loading model.*Wait, then try again/);
    llm.allowsPages = false;
    await tryIt();
    await expect(connection(page)).toContainText(
      `(CORS). Restart Ollama with OLLAMA_ORIGINS=${new URL(app.site).origin}`,
    );
    llm.close();
    await tryIt();
    await expect(connection(page)).toContainText(/cannot be reached.*ollama serve/);
  });

  await test.step("the key is stored only when asked, and never for another server", async () => {
    const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    expect(await stored()).not.toContain(KEY);
    await page.getByLabel("Remember the key").check();
    await expect(page.getByText(/Any other page on http.* can then read it/)).toBeVisible();
    await page.reload();
    await app.button("Settings").click();
    await expect(page.getByLabel("API key")).toHaveValue(KEY);
    await page.getByLabel("Base URL").fill(app.site);
    await expect(page.getByLabel("API key")).toHaveValue("");
    expect(await stored()).not.toContain(KEY);
  });
});
