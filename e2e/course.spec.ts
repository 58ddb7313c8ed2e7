import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { openTask } from "../src/workspace/exercises/exercise";
import { fromFragment, toFragment } from "../src/workspace/links/link";
import { writeWorkspaceFile } from "../src/workspace/schema";
import { exerciseWith, GRADES, handInOf, THOROUGH, testsOf } from "../test/classroom";
import { inFolder } from "../test/native";
import { colleague, status, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";
import { pathwise } from "./support/command";

const LONG = { timeout: 120_000 };

const LARGEST = "def largest(numbers: list[int]) -> int:\n    return max(numbers, default=0)\n";
const LARGEST_BUGGY = "def largest(numbers: list[int]) -> int:\n    return max([0, *numbers])\n";
const LARGEST_TESTS =
  "from largest import largest\n\n\ndef test_negative():\n    assert largest([-7]) == -7\n";

const goalsOf = (page: Page) => page.getByRole("list", { name: "Goals" }).getByRole("listitem");

test("a sheet with a black box, a bug to fix and questions is set, solved and graded", async ({
  app,
  page,
  browser,
}, info) => {
  test.slow();
  await test.step("the black box", async () => {
    await app.openFiles({ "grades.py": GRADES, "test_grades.py": THOROUGH });
    await app.choose("Teach", "Write an exercise");
    await page.getByLabel("Title of the exercise").fill("Week 5");
    await page.getByLabel("What to do").fill("Below 40 is a fail, and 70 or more a merit.");
    await page.getByLabel("Students are to").selectOption("black-box");
    await app.choose("Add a goal", "Test partitions and boundaries");
    await page
      .getByLabel("Partitions and boundaries")
      .fill("the top fail: mark == 39\nthe lowest merit: mark == 70");
    await app.choose("Add a goal", "Catch hidden faulty versions");
    await app.choose("Add one from the mutants", /mark > 70/);
    await expectAccessible(page, "black-box-author");
  });

  await test.step("the bug, with its questions", async () => {
    await app.choose("Add a task", "On code");
    await app.drop({ "largest.py": LARGEST, "test_largest.py": LARGEST_TESTS });
    await expect(app.focal).toHaveValue("largest");
    await page.getByLabel("Students are to").selectOption("code");
    await page.getByLabel("The code that they start with").fill(LARGEST_BUGGY);
    for (const goal of [
      "Match your model solution",
      "Add the test that shows the bug",
      "Tick all the right options",
      "Give an input that…",
      "Answer in free text",
    ])
      await app.choose("Add a goal", goal);
    const [several, input, essay] = [2, 3, 4].map((at) => goalsOf(page).nth(at));
    await several.getByLabel("Question").fill("Which lists showed the bug?");
    for (const [at, text] of ["[-1]", "[1]", "[-1, -2]"].entries())
      await several.getByRole("textbox", { name: `Option ${at + 1}` }).fill(text);
    for (const at of [1, 3]) await several.getByLabel(`Option ${at} is right`).check();
    await input.getByLabel("Question").fill("Give a list whose largest is 0.");
    await input.getByLabel("It is right if").fill("result == 0 and len(numbers) > 0");
    await input.getByLabel("Arguments that do it").fill("[-31, 0]");
    await essay.getByLabel("Question").fill("Why was it missed?");
    await essay.getByLabel("What a good answer says").fill("Nobody tried frost");
    await expectAccessible(page, "code-author");
    await app.button("Check and share").click();
    await expect(page.getByRole("dialog")).toContainText("The answers stay out of it", LONG);
  });
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const grading = await app.download("Download the grading file");
  await page.keyboard.press("Escape");
  const decoded = JSON.stringify(fromFragment(new URL(link).hash));
  for (const secret of [
    "mark < 40",
    "mark == 39",
    "mark > 70",
    "grade(39)",
    "default=0",
    "[-7]",
    "isRight",
    "result == 0",
    "-31",
    "frost",
  ]) {
    expect(grading.text).toContain(secret);
    expect(decoded).not.toContain(secret);
  }

  const student = await colleague(browser, link);
  await test.step("a student works on it, and is told nothing", async () => {
    expect(await student.textOf("Source")).toBe(
      "def grade(mark: int) -> str:\n    ...  # The code is hidden.\n",
    );
    await student.paste("Tests", testsOf('grade(39)\nassert grade(70) == "merit"'));
    await student.button("Check my work").click();
    await expect(student.results).toContainText("It runs when your work is graded", LONG);
    await expectAccessible(student.page, "black-box-student");
    await student.button("Task 2").click();
    await student.paste("Source", LARGEST_BUGGY.replace("[0, *numbers]", "numbers or [0]"));
    await student.paste("Tests", LARGEST_TESTS.replaceAll("7", "2"));
    await student.page.getByRole("checkbox", { name: "[-1]", exact: true }).check();
    await student.page.getByRole("textbox", { name: "Give a list" }).fill("[0]");
    await student.page
      .getByRole("textbox", { name: "Why was it missed?" })
      .fill("No test had <b>negative</b> numbers.");
    await expect(status(student.page, "Points")).toHaveText("7 points, marked later");
    await expectAccessible(student.page, "code-student");
    await student.button("Hand in").click();
    await student.page.getByLabel("Your name").fill("Ann");
    await student.page.getByLabel("Your student id").fill("s1");
  });
  const handIn = await student.download("Download the hand-in");
  await student.page.context().close();
  const zip = zipSync({
    "Ann Ash_101_assignsubmission_file/work.json": strToU8(handIn.text),
    "Bo Li_102_assignsubmission_file/largest.py": strToU8(LARGEST_BUGGY),
  });

  const rows = page.getByRole("table", { name: "Grades" }).locator("tbody tr");
  const gradeZip = async (): Promise<void> => {
    await app.drop({ "class.zip": zip });
    await expect(status(page, "Progress")).toHaveText("2 of 2 graded", LONG);
  };
  await test.step("the lecturer grades it, and marks the free text", async () => {
    await gradeZip();
    await expect(rows).toContainText([
      /5 \/ 7.*Not checked: the top fail/,
      /0 \/ 7.*largest\(\[-1\]\) gives 0/,
    ]);
    await rows.first().getByRole("button", { name: "Mark", exact: true }).click();
    await expect(page.getByRole("dialog")).toContainText(/Nobody tried frost.*<b>negative<\/b>/);
    await page.getByLabel("Points").fill("0,5");
    await page.getByLabel("Comment for the student").fill("Say why.");
    await expectAccessible(page, "marking-by-hand");
    await app.button("Save").click();
    await expect(rows.first()).toContainText("5.5 / 7");
    await expectAccessible(page, "graded-sheet");
  });

  await test.step("the mark outlasts the page, and goes to the platform and to the command", async () => {
    await page.reload();
    await expect(page.getByRole("region", { name: "Exercise" })).toBeVisible();
    await gradeZip();
    await expect(rows.first()).toContainText("5.5 / 7");
    const fetch = async (item: string): Promise<string> => {
      const [download] = await Promise.all([page.waitForEvent("download"), app.choose("More", item)]);
      return readFileSync(await download.path(), "utf8");
    };
    const csv = await fetch("Moodle");
    expect(csv).toContain("Participant 101,Ann Ash,5.5,7,,2.5: Say why.\nParticipant 102,Bo Li,0,7,,\n");
    const marked = await fetch("The grading file");
    const folder = info.outputPath();
    writeFileSync(join(folder, "marked.json"), marked);
    writeFileSync(join(folder, "class.zip"), zip);
    expect(
      await pathwise(folder, "grade marked.json class.zip --for moodle --out up.csv --feedback back"),
    ).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(join(folder, "up.csv"), "utf8")).toBe(csv);
    expect(
      readFileSync(join(folder, "back/Ann Ash_101_assignsubmission_file/feedback.txt"), "utf8"),
    ).toContain("Say why.");
  });
});

test("a lesson on a bug checks the student's code, and its progress is kept", async ({ app, page }) => {
  await app.open("#lesson/bugs");
  await expect(page.getByText("Lesson 12 of")).toBeVisible();
  await app.append("Tests", "def test_last_run():\n    assert longest_streak([True]) == 1\n");
  await app.button("Check my work").click();
  await expect(goalsOf(page).last()).toContainText("longest_streak([True]) gives 0", LONG);
  await expectAccessible(page, "lesson-bug");
  await app.paste("Source", (await app.textOf("Source")).replace("return best", "return max(best, current)"));
  await app.button("Check my work").click();
  await expect(status(page, "Points")).toHaveText("4 / 7 points", LONG);
  await app.open("#example/triangles");
  await page.reload();
  await app.button("Lessons").click();
  await expect(page.getByRole("menuitem", { name: /begun/ })).toHaveText(/Fixing and refactoring/);
  await expectAccessible(page, "lessons");
});

test("constants follow the student's id, which then stays", async ({ app, page }) => {
  await withoutPython(page);
  const exercise = exerciseWith(
    { text: "A merit needs {MERIT}.", constants: "MERIT = 75 | 75", faults: [] },
    `MERIT = 70\n${GRADES}`,
  );
  await app.open(toFragment(openTask({ ...exercise, isAuthor: undefined, work: {} }, 0)));
  await page.getByLabel("Your student id").fill("s7");
  await app.button("Start").click();
  await expect(page.getByText("A merit needs 75.")).toBeVisible();
  expect(await app.textOf("Source")).toMatch(/^MERIT = 75\n/);
  expect(JSON.stringify(fromFragment(new URL(await app.share()).hash))).not.toContain('"s7"');
  await page.keyboard.press("Escape");
  await app.button("Hand in").click();
  await expect(page.getByLabel("Your student id")).not.toBeEditable();
});

test("pathwise exercise, and grade with a folder or a model solution", async () => {
  const exercise = exerciseWith();
  const files = {
    "week.pathwise.json": writeWorkspaceFile(openTask(exercise, 0)),
    "ann.json": writeWorkspaceFile(handInOf(exercise, "Ann", { tests: THOROUGH })),
    "model.py": LARGEST,
    "class/a.py": `${LARGEST_BUGGY}print(largest([1]))\n`,
    "class/b.py": "def biggest(",
  };
  await inFolder(files, async (cwd) => {
    expect(await pathwise(cwd, "exercise unpack week.pathwise.json week")).toMatchObject({ status: 0 });
    expect(await pathwise(cwd, "exercise unpack week.pathwise.json week")).toMatchObject({ status: 2 });
    const built = await pathwise(cwd, "exercise build week --site https://example.org/ --out out");
    expect(built).toMatchObject({ status: 0, stdout: readFileSync(join(cwd, "out/link.txt"), "utf8") });
    expect(readdirSync(join(cwd, "out"))).toContain("Week-1-grading.pathwise.json");
    expect((await pathwise(cwd, "grade week ann.json")).stdout).toContain("Ann,id-Ann,9,10");

    writeFileSync(join(cwd, "week/1-grade/code/test_grades.py"), testsOf('assert grade(1) == "fail"'));
    expect(await pathwise(cwd, "exercise build week")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/exercise.yaml, line \d+: Your solution falls short. 1 of 3 met/),
    });

    const graded = await pathwise(cwd, "grade model.py class --assume min(numbers,default=0)>=0 --json");
    expect(JSON.parse(graded.stdout).rows).toMatchObject([
      { points: 1 },
      { points: 0, note: expect.stringMatching(/line 1/i) },
    ]);
    expect((await pathwise(cwd, "logic a&(b|c) --criterion racc")).stdout).toContain("(1,5), (2,6), (3,7)");
  });
});
