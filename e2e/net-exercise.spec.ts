import { writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { NetsPage } from "./nets-page";
import { App, test, withLittleMemory } from "./support/app";
import { expectAccessible } from "./support/axe";
import { pathwise } from "./support/command";

const SLOW = { timeout: 90_000 };

const goalsOf = (page: Page) => page.getByRole("list", { name: "Goals" }).getByRole("listitem");

async function fire(page: Page, names: string): Promise<void> {
  for (const name of names.split(" ")) {
    await page.getByRole("button", { name: new RegExp(`^Fire ${name}\\b`) }).click();
    if (name === "set_up") await page.getByRole("dialog").getByRole("button").first().click();
  }
}

test("an exercise on a net is written, solved, handed in and graded", async ({
  app,
  page,
  browser,
}, info) => {
  test.slow();
  await test.step("a crowded net gives its inscriptions under the pointer, and playing it makes no draft", async () => {
    await page.goto(`${app.site}#example/channel`);
    await page.mouse.move(...(await new NetsPage(app).at("grant")));
    await expect(page.locator(".net-tag").getByText("input [first, *rest]")).toBeVisible();
    await page.getByRole("tab", { name: "Run", exact: true }).click();
    await fire(page, "set_up");
    await expect(page.getByRole("status", { name: "Run", exact: true })).toContainText("Step 1 of 1");
    expect(page.url()).toContain("#example/channel");
  });

  await test.step("the lecturer writes it, and is told of a goal that cannot be met", async () => {
    await app.choose("Teach", "Write an exercise");
    await page.getByLabel("Title of the exercise").fill("Channels");
    await app.choose("Add a goal", "Reach a marking");
    await page.getByLabel("One that meets a condition").check();
    await page.getByLabel("Condition", { exact: true }).fill("len(permits) == 1 and open == [False]");
    await page.getByLabel("Most steps").fill("2");
    await app.button("Check and share").click();
    await expect(app.error).toContainText("not ready to share", SLOW);
    await expect(goalsOf(page)).toContainText([/Allow more steps. The shortest run takes 3/]);
    await app.choose("Add a goal", "Expose a fault");
    await page.getByLabel("A built-in fault").selectOption("Ends while a permit is out");
    await expectAccessible(page, "authoring a net");
    await page.getByLabel("Most steps").fill("3");
    await app.button("Check and share").click();
    await expect(page.getByRole("dialog")).toContainText("Every goal can be met", SLOW);
  });
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const grading = await app.download("Download the grading file");
  await page.keyboard.press("Escape");

  const student = new App(await (await browser.newContext()).newPage(), link);
  await withLittleMemory(student.page.context());
  await test.step("a student has no search, no analysis and no way to edit", async () => {
    await student.page.goto(link);
    await student.button("Show the side pane").click();
    await expect(student.page.getByRole("tab")).toHaveText([
      "Inspector",
      "Scenarios",
      "Run",
      "Scenario",
      "Adapter",
      "Races",
    ]);
    await expect(student.page.getByText("You have no scenario yet")).toBeVisible();
    await student.page.getByRole("tab", { name: "Races" }).click();
    await expect(student.button("Find races")).toHaveCount(0);
    const nets = new NetsPage(student);
    await student.button("Select").click();
    await nets.click(await nets.at("close"));
    await student.page.keyboard.press("Delete");
    await expect(nets.status("Hint")).toContainText("locked by the exercise");
    await nets.expectSize(11, 33);
  });

  await test.step("they reach the marking, and expose the fault", async () => {
    await student.page.getByRole("tab", { name: "Run", exact: true }).click();
    await fire(student.page, "set_up reserve close");
    await expect(goalsOf(student.page).first().getByRole("img", { name: "met", exact: true })).toBeVisible();
    await fire(student.page, "receive_awaits_permit");
    await student.button("Make a scenario").click();
    await student.button("Check my work").click();
    await expect(student.page.getByRole("status", { name: "Points" })).toHaveText("2 / 2 points", SLOW);
    await expectAccessible(student.page, "solving on a net");
    await student.button("Hand in").click();
    await student.page.getByLabel("Your name").fill("A student");
    await student.page.getByLabel("Your student id").fill("7");
  });
  const handIn = await student.download("Download the hand-in");
  await student.page.context().close();

  await test.step("the page and the command give the same grade", async () => {
    await app.drop({ [handIn.name]: handIn.text });
    await expect(page.getByRole("row", { name: /A student/ })).toContainText("2 / 2", SLOW);
    for (const { name, text } of [grading, handIn]) writeFileSync(info.outputPath(name), text);
    const { stdout } = await pathwise(info.outputPath(), `grade ${grading.name} ${handIn.name} --json`);
    expect(JSON.parse(stdout).rows).toMatchObject([{ id: "7", points: 2, possible: 2, goals: [1, 1] }]);
  });
});
