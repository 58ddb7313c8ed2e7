import { expect, type Page } from "@playwright/test";
import { NetsPage } from "./nets-page";
import { App, status, tab, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";

const SEARCH = { timeout: 120_000 };

const GATE_NET = `net Gate
identity Task
place shut = 1
place open
place waiting: Task

transition passes
  api call enter
  read open

transition waits
  api call enter blocks
  with task = fresh(Task)
  read shut
  output waiting: task

transition wakes
  api resume enter
  read open
  input waiting: task

transition lift
  input shut
  output open
`;

const GATE = `import asyncio


class Gate:
    def __init__(self):
        self.is_open = False
        self.waiters = []

    async def enter(self):
        if not self.is_open:
            self.waiters.append(asyncio.get_running_loop().create_future())
            await self.waiters[-1]

    def lift(self):
        self.is_open = True
        for waiter in self.waiters[:1]:
            waiter.set_result(None)
`;

async function finish(app: App, button: string) {
  await app.button(button).click();
  await expect(app.button("Find races")).toBeEnabled(SEARCH);
}

test("races are found from a net, read, shared and mended", async ({ app, page, browser }) => {
  test.setTimeout(420_000);
  const nets = new NetsPage(app);
  const currentStep = (page: Page) => page.getByRole("table").locator("[aria-current=true]");
  const marking = (page: Page) => page.locator(".net-pane .net-layer").textContent();
  const elsewhere = await browser.newContext();
  await withoutPython(elsewhere);
  const follow = async () => {
    const link = await app.share();
    await page.keyboard.press("Escape");
    const other = new App(await elsewhere.newPage(), link);
    await other.page.goto(link);
    return other;
  };

  await test.step("a near-legal scenario names its condition, plays on the net, and opens from a link", async () => {
    await page.goto(`${app.site}#example/asyncio-barrier`);
    await page.getByLabel("Family").selectOption("Near-legal");
    await nets.items("Scenarios").first().click(SEARCH);
    await expect(page.getByRole("region", { name: "About the scenario" })).toContainText(
      /breaks one condition: .+ must answer BrokenBarrierError/,
    );
    await expect(nets.items("Events").last()).toContainText("must be refused");
    await app.button("Step forward").click();
    await expect(nets.items("Events").first().getByRole("button")).toHaveAttribute("aria-current", "true");
    await expectAccessible(page, "races-scenario");

    const other = await follow();
    await expect(status(other.page, "Run")).toContainText("Step 1 of");
    await expect(new NetsPage(other).items("Events")).toHaveText(
      await nets.items("Events").allTextContents(),
    );
    await other.page.close();
  });

  await test.step("the search finds the barrier's duplicate index", async () => {
    await tab(page, "Races").click();
    await finish(app, "Find races");
    await expect(status(page, "Races")).toHaveText(/^\d failures?$/);
    await expect(status(page, "Verdict")).toContainText(/Wrong outcome.+wait.+ended in \d/);
    await expect(page.getByRole("region", { name: "Search" })).toContainText(
      /both orders [1-9][\d,]* of [\d,]+.*not exhaustive/,
    );
    await expect(currentStep(page)).toContainText(/ends in \d/);
    await expect(page.getByRole("region", { name: "Source of the subject" })).toContainText(
      "asyncio/locks.py",
    );
    await expect(status(page, "Coverage of the subject")).toHaveText(/This run: [1-9]\d*\/\d+ lines/);
    await expectAccessible(page, "races-failure");

    const { name, text } = await app.download("Download test");
    expect(name).toBe("test_asyncio_barrier_wait_outcome.py");
    expect(text).toContain("def test_asyncio_barrier_wait_outcome():");
  });

  await test.step("the timeline, the tokens and the source step together", async () => {
    const line = status(page, "Line");
    const [tokens, lastLine] = [await marking(page), await line.textContent()];
    await app.button("Previous line").click();
    await expect(line).not.toHaveText(lastLine);
    await page
      .getByRole("table")
      .getByRole("button", { name: /wait\(\)/ })
      .first()
      .click();
    await expect.poll(() => marking(page)).not.toBe(tokens);
    await expect(page.locator(".line-current")).toBeVisible();
  });

  await test.step("a link opens the failure at that step, as a recording", async () => {
    const other = await follow();
    await expect(currentStep(other.page)).toHaveText(await currentStep(page).textContent());
    await expect(status(other.page, "Verdict")).toHaveText(await status(page, "Verdict").textContent());
    await expect.poll(() => marking(other.page)).toBe(await marking(page));
    await expect(other.page.getByText("This is a recording.")).toBeVisible();
    await expect(other.page.getByRole("region", { name: "Source of the subject" })).toHaveCount(0);
    await other.page.close();
  });

  await test.step("a copy of Python's own source stands in for it, and fails alike", async () => {
    const verdict = await status(page, "Verdict").textContent();
    await tab(page, "Adapter").click();
    await finish(app, "Edit a copy");
    await tab(page, "Races").click();
    await finish(app, "Run again");
    await expect(page.getByRole("region", { name: "Source of the subject" })).toContainText("my_locks.py");
    await expect(status(page, "Verdict")).toHaveText(verdict);
  });

  await test.step("the channel passes until it is stopped, and a fault can be switched on", async () => {
    await app.choose("Examples", /^Races: Bounded channel/);
    await expect(nets.items("Scenarios").first()).toContainText("seven events");
    await nets.items("Scenarios").first().click();
    await expect(nets.items("Scenarios").first()).toHaveAttribute("data-state", "selected");
    await expect(nets.items("Conflicts")).toHaveText([/permit_send.+ and .+close.+over open/]);
    await tab(page, "Races").click();
    await page.getByLabel("For up to").selectOption("10 min");
    await app.button("Find races").click();
    await expect(status(page, "Races")).toHaveText(/^No failure in \d.* so far$/, SEARCH);
    await finish(app, "Stop");
    await expect(page.getByRole("region", { name: "Search" })).toContainText("cut short");

    await page.getByLabel("Fault").selectOption("Ends while a permit is out");
    await expect(status(page, "Races")).toHaveCount(0);
    await tab(page, "Adapter").click();
    await expect(page.getByRole("region", { name: "Subject", exact: true })).toContainText("channel.py");
  });

  await test.step("a run played by hand finds the lost wake-up in a class of one's own", async () => {
    await app.drop({ "gate.net": GATE_NET });
    await nets.expectSize(3, 4);
    await tab(page, "Adapter").click();
    await app.paste("Subject", GATE);
    await page.keyboard.type("#typo");
    await tab(page, "Run").click();
    await tab(page, "Adapter").click();
    const subject = page.getByRole("region", { name: "Subject", exact: true });
    await expect(subject).toContainText("#typo");
    await subject.getByRole("textbox").focus();
    await page.keyboard.press("ControlOrMeta+z");
    await expect(subject).not.toContainText("#typo");
    await app.button("Write a starting adapter").click();
    await expectAccessible(page, "races-adapter");
    await tab(page, "Run").click();
    for (const name of ["waits", "waits", "lift"])
      await nets
        .items("Transitions to fire")
        .getByRole("button", { name: new RegExp(`\\b${name}\\b`) })
        .first()
        .click();
    await app.button("Make a scenario").click();
    await expect(nets.items("Events")).toHaveCount(3);
    await finish(app, "Test this scenario");
    await expect(status(page, "Verdict")).toContainText(/No progress.+enter.+is blocked/);
    await expect(page.getByRole("region", { name: "Search" })).toContainText("The search was exhaustive");
  });

  await test.step("a broken subject is an error, and the mended one passes the same schedule", async () => {
    await tab(page, "Adapter").click();
    await app.paste("Subject", GATE.replace("class Gate:", "class Gate"));
    await tab(page, "Races").click();
    await expect(page.getByText("has changed since this run")).toBeVisible();
    await finish(app, "Run again");
    await expect(app.error).toContainText("my_api.py cannot be loaded. Line 4");

    await tab(page, "Adapter").click();
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      app.button("Open a Python file as the subject").click(),
    ]);
    const mended = `\ufeff${GATE.replace("[:1]", "").replaceAll("\n", "\r\n")}`;
    await chooser.setFiles({ name: "gate.py", mimeType: "text/x-python", buffer: Buffer.from(mended) });
    await expect(page.getByLabel("Subject's module")).toHaveValue("gate.py");
    await tab(page, "Races").click();
    await finish(app, "Run again");
    await expect(status(page, "Verdict")).toContainText("Pass");
  });
  await elsewhere.close();
});
