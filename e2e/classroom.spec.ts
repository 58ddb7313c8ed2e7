import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { strFromU8, strToU8, zipSync } from "fflate";
import { openTask } from "../src/workspace/exercises/exercise";
import { fromFragment, toFragment } from "../src/workspace/links/link";
import { exerciseWith, GRADES, THOROUGH, testsOf } from "../test/classroom";
import { App, colleague, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { pathwise } from "./support/command";
import { startServer } from "./support/servers";

const SOURCE = GRADES.replace(
  '    return "pass"',
  '    if mark > 90:\n        return "top"\n    return "pass"',
);

const goalsOf = (page: Pick<Page, "getByRole">) =>
  page.getByRole("list", { name: "Goals" }).getByRole("listitem");

async function expectGoals(page: Pick<Page, "getByRole">, states: string[]): Promise<void> {
  const read = () =>
    goalsOf(page).evaluateAll((items) => items.map((item) => item.querySelector("[role=img]")?.ariaLabel));
  await expect.poll(read, { timeout: 90_000 }).toEqual(states);
}

async function tabTo(page: Page, target: Locator, key = "Tab"): Promise<void> {
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
  }
  throw new Error(`The keyboard does not reach ${target}.`);
}

test("an exercise is written, shared, solved, handed in and graded", async ({ app, page, browser }, info) => {
  test.slow();
  await test.step("the lecturer writes it", async () => {
    await app.openFiles({ "grades.py": SOURCE, "test_grades.py": THOROUGH });
    await app.choose("Teach", "Write an exercise");
    await page.getByLabel("Title of the exercise").fill("Week 1");
    await page
      .getByLabel("What to do")
      .fill('Test `grade` **well**. <img src=x onerror="alert(1)"> [Notes](javascript:alert(1))');
    for (const goal of ["Meet a criterion", "State the complexity", "Catch hidden faulty versions"])
      await app.choose("Add a goal", goal);
    await goalsOf(page).first().getByLabel("Points").fill("6");
    await app.button("Add a faulty version").click();
    await page.getByLabel("Name").fill("Merit from 71");
    await page.getByLabel("with the fault").fill(SOURCE.replace("70", "71"));
    await app.button("Done").click();
    await page.getByLabel("For practice").check();
    await app.button("Add a hint").click();
    await page.getByRole("textbox", { name: "Hint 1" }).fill("There are three results.");
  });

  await test.step("an impossible requirement must be waived before there is a link", async () => {
    await app.button("Check and share").click();
    await expect(app.error).toContainText("not ready to share", { timeout: 90_000 });
    await goalsOf(page)
      .first()
      .getByRole("checkbox", { name: /mark > 90.*proved infeasible/ })
      .check();
    await expectAccessible(page, "authoring");
    await app.button("Share").click();
    await expect(page.getByRole("dialog")).toContainText("A link keeps no secret", { timeout: 60_000 });
    await expectAccessible(page, "publishing");
  });
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const grading = await app.download("Download the grading file");
  expect(grading.text).toContain("Merit from 71");
  expect(JSON.stringify(fromFragment(new URL(link).hash))).not.toMatch(/Merit from 71|>= 71|grade\(39\)/);
  await page.keyboard.press("Escape");

  const student = await colleague(browser, link);
  await test.step("a student solves it in a browser profile of their own", async () => {
    const pane = student.page.getByRole("region", { name: "Exercise" });
    await expect(pane.locator("strong", { hasText: "well" })).toBeVisible();
    await expect(pane).toContainText("<img src=x");
    await expect(pane.locator("img, a")).toHaveCount(0);
    await expect(student.button("Generate tests")).toHaveCount(0);
    await expect(student.paths).toHaveCount(0);
    await student.append("Source", "x");
    expect(await student.textOf("Source")).toBe(SOURCE);

    await student.paste("Tests", testsOf('assert grade(1) == "fail"', "grade(50)\ngrade(80)"));
    await pane.getByRole("textbox", { name: "State the cyclomatic complexity" }).fill("3");
    await student.button("Check my work").click();
    await expectGoals(student.page, ["partly met", "not met", "marked later"]);
    await expect(student.page.getByText("test_2 asserts nothing, so it does not count.")).toBeVisible();
    await pane.getByRole("button", { name: "Show a hint" }).click();
    await expect(pane).toContainText("There are three results.");
    await expectAccessible(student.page, "solving");

    await student.paste(
      "Tests",
      testsOf('assert [grade(1), grade(50), grade(80)] == ["fail", "pass", "merit"]'),
    );
    await expectGoals(student.page, ["not checked", "not met", "marked later"]);
    await pane.getByRole("textbox", { name: "State the cyclomatic complexity" }).fill("4");
    await student.button("Check my work").click();
    await expectGoals(student.page, ["met", "met", "marked later"]);
  });

  await test.step("the link brings their work back", async () => {
    await expect(student.page.getByText("Saved in this browser")).toBeAttached();
    await student.open();
    await expect(student.page.getByRole("status", { name: "Points" })).toHaveText("7 / 7 points");
  });

  await student.button("Hand in").click();
  await student.page.getByLabel("Your name").fill("=1+1");
  await student.page.getByLabel("Your student id").fill("s1");
  const handIn = await student.download("Download the hand-in");
  await student.page.getByLabel("Your student id").fill("s2");
  const handInLink = await student.page.getByRole("textbox", { name: "Link" }).inputValue();
  await student.page.context().close();
  const zip = zipSync({
    [`one/${handIn.name}`]: strToU8(handIn.text),
    "two/onlinetext.html": strToU8(`<a href="${handInLink}">mine</a>`),
    "three/cut.json": strToU8(handIn.text.slice(0, 200)),
  });

  const csv = await test.step("the lecturer drops the class's zip on the page", async () => {
    await app.drop({ "class.zip": zip });
    await expect(page.getByRole("status", { name: "Progress" })).toHaveText("3 of 3 graded", {
      timeout: 90_000,
    });
    const rows = page.getByRole("table", { name: "Grades" }).locator("tbody tr");
    await expect(rows).toContainText([/s17 \/ 8/, /s27 \/ 8/, /0 \/ 8.*cut short/]);
    await expectAccessible(page, "grading");
    const feedback = Object.values(await app.downloadZip("Download the feedback"));
    expect(feedback).toHaveLength(3);
    expect(feedback.map((bytes) => strFromU8(bytes))[0]).toContain("Not caught: Merit from 71");
    return (await app.download("Download the CSV")).text;
  });
  expect(csv).toContain(
    `one/${handIn.name},'=1+1,s1,7,8,Goal 1.3: 0 of 1 caught. Not caught: Merit from 71.,6,1,0\n`,
  );

  await test.step("the command gives the same table", async () => {
    const folder = info.outputPath();
    writeFileSync(join(folder, grading.name), grading.text);
    writeFileSync(join(folder, "class.zip"), zip);
    const graded = await pathwise(folder, `grade ${grading.name} class.zip --feedback notes`);
    expect(graded).toMatchObject({
      status: 0,
      stdout: csv.slice(1),
      stderr: expect.stringContaining("3 of 3"),
    });
    expect(readFileSync(join(folder, "notes/s1-1-1-feedback.txt"), "utf8")).toContain("7 of 8 points");
    const swapped = await pathwise(folder, `grade class.zip ${grading.name}`);
    expect(swapped).toMatchObject({ status: 2, stderr: expect.stringContaining("is not an exercise") });
  });
});

test("an edit to the source makes a faulty version stale, and one press carries it over", async ({
  app,
  page,
}) => {
  await withoutPython(page);
  await app.open(toFragment(openTask(exerciseWith(), 0)));
  await app.paste("Source", GRADES.replace("40", "50"));
  await expect(goalsOf(page).getByText("stale")).toBeVisible();
  await app.button("Merit from 71").click();
  await app.button("Make the same edit here").click();
  await expect(page.getByLabel("with the fault")).toHaveValue(GRADES.replace("40", "50").replace("70", "71"));
  await app.button("Done").click();
  await expect(goalsOf(page).getByText("stale")).toHaveCount(0);
});

test("the zoom buttons cover no node of a graph that is in view", async ({ app, page }) => {
  await withoutPython(page);
  await page.setViewportSize({ width: 1366, height: 768 });
  const branch = (n: number) => `    if n * n + n == ${n}:\n        return "it is number ${n} here"\n`;
  await app.openFiles({ "m.py": `def f(n):\n${[1, 2, 3, 4, 5, 6, 7].map(branch).join("")}` });
  const covered = (): Promise<number> =>
    page.locator(".graph-canvas").evaluate((canvas) => {
      const { cy } = (canvas as never)._cyreg;
      const { offsetLeft, offsetTop } = document.querySelector(".zoom-buttons") as HTMLElement;
      const boxes = cy.nodes().map((node) => node.renderedBoundingBox());
      return boxes.length === 0
        ? Infinity
        : boxes.filter(({ x2, y2 }) => x2 > offsetLeft && y2 > offsetTop).length;
    });
  await expect.poll(covered).toBe(0);
});

test("on a small laptop, no graph runs off the side of its pane", async ({ app, page }) => {
  await withoutPython(page);
  await page.setViewportSize({ width: 1366, height: 768 });
  const overhang = (): Promise<number> =>
    page.locator(".graph-canvas").evaluate((canvas) => {
      const { cy } = (canvas as never)._cyreg;
      return cy.nodes().empty() ? Infinity : cy.elements().renderedBoundingBox().x2 - cy.width();
    });
  for (const [name, focal] of [
    ["prompts", "parse_duration"],
    ["branches", "greet"],
    ["mutants", "outcome"],
  ]) {
    await app.open(`#lesson/${name}`);
    await expect(app.focal).toHaveValue(focal);
    await expect.poll(overhang).toBeLessThan(0);
  }
  await app.choose("Teach", /^Present/);
  await expect(page.getByRole("group", { name: "Panes" }).getByRole("button", { pressed: false })).toHaveText(
    "paths",
  );
  await app.button("Stop presenting").click();
  await expect(page.getByRole("region", { name: /^(Paths|Requirements)$/ })).toBeVisible();
  await app.open("#example/robot");
  await app.choose("Teach", "Write an exercise");
  await expect(page.getByRole("region", { name: "Exercise" })).toBeVisible();
  await expect.poll(overhang).toBeLessThan(0);
});

test("a lesson is done by keyboard alone, in a cross-origin frame with storage blocked", async ({
  page,
  site,
}) => {
  const course = await startServer((_, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(`<iframe src="${site}?embed#lesson/branches" width="1400" height="860"></iframe>`),
  );
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, name, {
        get: () => {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await page.goto(course.url.replace("127.0.0.1", "localhost"));
  const frame = page.frameLocator("iframe");
  const app = new App(frame as never, site);
  const write = async (code: string) => {
    await tabTo(page, frame.getByRole("textbox", { name: "Tests" }));
    await page.keyboard.press("Control+End");
    await page.keyboard.type(`\n${code}`);
    await page.keyboard.press("Control+Enter");
  };
  await expectGoals(frame, ["not checked"]);
  await expect(app.button("Examples")).toHaveCount(0);

  await tabTo(page, frame.getByRole("textbox", { name: "Source" }));
  await page.keyboard.press("Control+m");
  await write('def test_all(): assert greet("A", 20, True) == "Good evening, Dr A"');
  await expectGoals(frame, ["met"]);
  await expect(frame.getByRole("button", { name: /Storage is full or blocked/ })).toBeVisible();

  await tabTo(page, app.button("Next task"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo(page, frame.getByRole("radio").first());
  await page.keyboard.press("ArrowDown");
  await tabTo(page, app.button("Check"));
  await page.keyboard.press("Enter");
  await write('def test_none(): assert greet("A", 9, False) == "Hello, A"');
  await expectGoals(frame, ["met", "met"]);

  await tabTo(page, app.button("Hand in"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.type("A student");
  await page.keyboard.press("Tab");
  await page.keyboard.type("s1");
  const link = await frame.getByRole("textbox", { name: "Link" }).inputValue();
  expect(link.startsWith(`${site}#v1.`)).toBe(true);
  expect(fromFragment(new URL(link).hash).exercise?.student).toEqual({ name: "A student", id: "s1" });
  course.close();
});

test("the author's dialog stays open as the window crosses the phone breakpoint", async ({ app, page }) => {
  await withoutPython(page);
  await app.open(toFragment(openTask(exerciseWith(), 0)));
  await app.button("Merit from 71").click();
  for (const width of [400, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(page.locator(".one-pane")).toHaveCount(width === 400 ? 1 : 0);
    await expect(page.getByRole("dialog", { name: "A faulty version" })).toBeVisible();
  }
});

test("a question with a short answer is set, answered and graded", async ({ app, page, browser }) => {
  await app.open(toFragment(openTask(exerciseWith({ goals: [], faults: undefined }), 0)));
  await app.choose("Add a goal", "Give a short text");
  await page.getByLabel("For practice").check();
  await page.getByLabel("Question").fill("How many results has `grade`?");
  await page.getByLabel("The right answer").fill("3");
  await page.getByLabel("Right answer 2").fill("three");
  await expectAccessible(page, "setting-a-short-answer");
  await app.button("Check and share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue({ timeout: 90_000 });
  await page.keyboard.press("Escape");

  const student = await colleague(browser, link);
  const box = student.page.getByRole("textbox", { name: "How many results has grade" });
  for (const [answer, state] of Object.entries({ two: "not met", Three: "met" })) {
    await box.fill(answer);
    await box.press("Enter");
    await expectGoals(student.page, [state]);
  }
  await expectAccessible(student.page, "giving-a-short-answer");
  await student.button("Hand in").click();
  await student.page.getByLabel("Your name").fill("Ada");
  await student.page.getByLabel("Your student id").fill("s1");
  const handIn = await student.download("Download the hand-in");
  await student.page.context().close();

  await app.drop({ [handIn.name]: handIn.text });
  await expect(page.getByRole("table", { name: "Grades" }).locator("tbody tr")).toContainText([/s11 \/ 1/]);
});
