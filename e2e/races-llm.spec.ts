import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { strFromU8 } from "fflate";
import { inFolder, nativePython, runNative } from "../test/native";
import { NetsPage } from "./nets-page";
import { test } from "./support/app";
import { expectAccessible } from "./support/axe";
import { pathwise } from "./support/command";
import { startLlm } from "./support/llm";

const KEY = "key-of-the-scripted-server";
const SLOW = { timeout: 90_000 };
const fenced = (code: string) => `Here you are:\n\`\`\`\n${code}\n\`\`\`\n`;
const [NET, ADAPTER, CLASS] = [".net", "_adapter.py", ".py"].map((end) =>
  readFileSync(`fixtures/races/account${end}`, "utf8"),
);

/** Follows a prompt to the letter, as a good model would. */
function obey(prompt: string): string {
  const isRust = prompt.includes("in Rust");
  const events = prompt
    .split("## Scenario")[1]
    .matchAll(/^Event (\d+): (?:cancel event (\d+)|(adapter.(\w+).*\)), expect (.*"))/gm);
  const lines = [...events].flatMap(([, id, target, call, name, outcomes]) => {
    if (target) return [`run.cancel(${id}, ${target})`];
    return isRust
      ? [`run.expect(${id}, [${outcomes}]);`, `run.call(${id}, ${call});`, "run.idle();"]
      : [`run.expect(${id}, ${outcomes})`, `run.call(${id}, "${name}", lambda: ${call})`, "await run.idle()"];
  });
  const header = isRust ? "fn scenario(run: &mut Run, adapter: &Api) {" : "async def scenario(run, adapter):";
  return [header, ...lines].join("\n    ") + (isRust ? "\n}" : "");
}

test("an LLM writes a scenario's test, and drafts a net, in the page", async ({ app, page }) => {
  test.setTimeout(300_000);
  const llm = await startLlm(KEY, []);
  const nets = new NetsPage(app);
  const attempt = page.getByRole("article");
  const openPrompt = async () => {
    await nets.items("Scenarios").first().click(SLOW);
    await app.button("Write its test with an LLM").click();
    return (await attempt.locator(".prompt").textContent()) as string;
  };
  const paste = async (reply: string) => {
    await page.getByRole("textbox", { name: "Pasted reply" }).fill(reply);
    await page.getByRole("tab", { name: "Run", exact: true }).click();
    await page.getByRole("tab", { name: "Scenario", exact: true }).click();
    await app.button("Use this reply").click();
  };
  try {
    await test.step("refusals go back until a test is admitted", async () => {
      await page.goto(`${app.site}#example/channel`);
      const right = obey(await openPrompt());
      await app.button("Ask the LLM").click();
      const settings = page.getByRole("dialog");
      await settings.getByLabel("Base URL").fill(llm.url);
      await settings.getByLabel("Model").fill("scripted");
      await settings.getByLabel("API key").fill(KEY);
      await app.button("Close").click();
      expect(llm.requests).toEqual([]);

      const markup = "<img src=x alt=injected>";
      llm.steps.push(markup + fenced(right.replace('(7, "Closed")', '(7, "Closed", "ok")')), fenced(right));
      await app.button("Ask the LLM").click();
      await expect(attempt).toContainText("Admitted. It passes.", SLOW);
      await expect(page.getByRole("status", { name: "Usage" })).toContainText("2 requests");
      expect(llm.requests[1].prompt).toContain('It had: run.expect(7, "Closed", "ok")');
      expect((await app.download("Download test")).text).toContain(right);
      await expectAccessible(page, "llm-admitted");

      await page.getByRole("button", { name: "Wrong: First attempt" }).click();
      await expect(attempt).toContainText("Refused. A weakened outcome");
      await expect(attempt.locator(".reply")).toContainText(markup);
    });

    await test.step("its verdict lapses with the subject, and shows on the timeline", async () => {
      await page.getByRole("tab", { name: "Adapter" }).click();
      await page.getByLabel("Fault").selectOption({ index: 1 });
      await page.getByRole("tab", { name: "Scenario", exact: true }).click();
      await expect(attempt).not.toContainText("Admitted");
      await app.button("Check again").click();
      await app.button("Show on the timeline").click(SLOW);
      await expect(page.getByRole("status", { name: "Verdict" })).toContainText("Pass");
      expect(llm.requests).toHaveLength(2);
    });

    await test.step("a draft is read before it opens, as a net of its own", async () => {
      await page.getByRole("tab", { name: "Adapter" }).click();
      await app.button("Draft with an LLM").click();
      await app.paste("Class", CLASS);
      const adapter = ADAPTER.replace("import account", "import channel");
      llm.steps.push(fenced(NET) + fenced(adapter.replace("def deposit", "def pay")), fenced(adapter));
      await expect(page.getByRole("region", { name: "Net of Account" })).toBeVisible();
      await app.button("Ask the LLM").click();
      await expect(attempt).toContainText("Admitted. A short search", SLOW);
      await expect(page.getByRole("region", { name: "Draft" })).toContainText("transition withdraw");
      await expectAccessible(page, "llm-draft");
      await app.button("Open as a new net").click();
      await nets.expectSize(1, 3);
      await page.getByRole("tab", { name: "Adapter" }).click();
      await expect(page.getByRole("region", { name: "Adapter" })).toContainText("subject.Account");
    });

    await test.step("with no key, a test in Rust is checked, repaired and downloaded", async () => {
      await app.choose("Examples", /Tokio mpsc/);
      const right = obey(await openPrompt());
      await paste(fenced(right.replace(/run\.call\(2.*/, "")));
      await expect(attempt).toContainText("Refused. A missing event: Event 2", SLOW);
      await app.button("Go on to repair 1").click();
      await paste(fenced(right));
      await expect(attempt).toContainText("Admitted by its structure");
      await expect(page.getByLabel("Output of cargo")).toBeVisible();
      const files = await app.downloadZip("Download test");
      expect(strFromU8(files["test_scenario/src/scenario.rs"])).toBe(right);
      expect(llm.requests).toHaveLength(4);
    });
  } finally {
    await llm.close();
  }
});

test("pathwise net draft, and net test --with llm", async () => {
  const llm = await startLlm(KEY, [fenced(NET) + fenced(ADAPTER)]);
  try {
    await inFolder({ "account.py": CLASS }, async (cwd) => {
      const run = (args: string, key = KEY) =>
        pathwise(cwd, `net ${args} --base-url ${llm.url} --model scripted`, { PATHWISE_API_KEY: key });

      expect(await run("draft account.py --write")).toMatchObject({ status: 0 });
      expect(readFileSync(join(cwd, "account.net"), "utf8")).toBe(NET);
      expect(await run("draft account.py --write")).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("account.net is there already"),
      });

      llm.steps.push("I would rather not.", { status: 402, body: "" });
      const refused = await run("test account.net --with llm --json");
      expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("has no credit left") });
      expect(JSON.parse(refused.stdout)).toMatchObject({
        scenarios: 1,
        runs: 1,
        verdicts: { pass: 0, semanticFailure: 0, concretizationError: 1 },
        failures: [],
      });

      llm.steps.push("No.", fenced(obey(llm.requests[1].prompt)));
      const { status, stdout } = await run(
        "test account.net --with llm --scenarios 1 --json --out found --temperature 0.5",
      );
      const { failures, llm: record } = JSON.parse(stdout);
      expect(status).toBe(failures.length > 0 ? 1 : 0);
      expect(llm.requests.at(-1)?.body).toMatchObject({ temperature: 0.5 });
      expect(record.admitted).toEqual({ beforeRepair: 0, afterRepair: 1, total: 1 });
      expect(record.tests[0].attempts).toMatchObject([
        { fault: "crashed", reply: "No." },
        { verdict: "pass" },
      ]);
      const written = join("found", record.tests[0].test);
      expect(existsSync(join(cwd, written))).toBe(true);
      if (nativePython) expect(runNative(cwd, ["pytest", written]).output).toContain("1 passed");
    });
  } finally {
    await llm.close();
  }
});
