import { expect } from "@playwright/test";
import { inFolder } from "../test/native";
import { test } from "./support/app";
import { seriousFindings } from "./support/axe";
import { pathwise } from "./support/command";

const FILES = {
  "fares.py": `def fare(age: int, stops: int) -> int:
    price = 0
    for _ in range(stops):
        price += 2
    if age >= 65:
        return price // 2
    return price


class Card:
    def __init__(self, credit: int) -> None:
        self.credit = credit

    def pay(self, price: int) -> None:
        if price > self.credit:
            raise ValueError("too little credit")
        self.credit -= price
`,
  "test_fares.py": `from fares import fare


def test_adult():
    assert fare(30, 2) == 4


def test_senior():
    assert fare(80, 3) == 3
`,
};

test("a user tries an input, steps through a test and kills mutants, by keyboard", async ({ app, page }) => {
  const status = (name: string) => page.getByRole("status", { name, exact: true });
  const field = (name: string) => page.getByRole("textbox", { name });
  const variables = page.getByRole("list", { name: "Variables" }).getByRole("listitem");
  const mutants = page.getByRole("list", { name: "Mutants" }).getByRole("listitem");
  const checkBothThemes = async () => {
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
      expect(await seriousFindings(page), colorScheme).toEqual([]);
    }
  };
  const enter = async (text: string) => {
    await field("Arguments").fill(text);
    await page.keyboard.press("Enter");
  };
  await app.openFiles(FILES);

  await test.step("an input lights its path, and a slip is named", async () => {
    await page.getByRole("tab", { name: "Try and step" }).press("Enter");
    await enter("70, 0");
    await expect(status("Result")).toContainText(/returns 0 followed path \d/, { timeout: 90_000 });
    await expect(app.sourcePane.locator(".line-lit")).toHaveCount(4);
    await enter("70");
    await expect(app.error).toContainText("missing 1 required positional argument");
    await expect(app.sourcePane.locator(".line-lit")).toHaveCount(0);
  });

  await test.step("a method is tried on an object", async () => {
    await app.focal.selectOption("Card.pay");
    await expect(field("Set-up")).toHaveValue("card = Card(credit=0)");
    await field("Set-up").fill("card = Card(credit=5)");
    await enter("9");
    await expect(status("Result")).toContainText("raises ValueError: too little credit");
    await expect(variables).toHaveText(["self.credit = 5", "price = 9"]);
    await app.focal.selectOption("fare");
  });

  await test.step("a test is stepped through, forwards and back", async () => {
    await app.finish("Run tests");
    await app.button("Step through test_senior").press("Enter");
    await expect(page.getByRole("slider", { name: "Step" })).toBeFocused();
    await expect(status("This step")).toHaveText("Line 2 runs next");
    for (let count = 0; count < 5; count++) await page.keyboard.press("ArrowRight");
    await expect(variables).toContainText(["age = 80", "stops = 3", "● price = 4"]);
    await page.keyboard.press("ArrowLeft");
    await expect(variables).toContainText(["price = 2"]);
    const top = async (selector: string) => (await app.sourcePane.locator(selector).boundingBox())?.y;
    await expect.poll(() => top(".line-current")).toBe((await app.sourceLine("price += 2").boundingBox())?.y);
    await checkBothThemes();
    await page.keyboard.press("End");
    await expect(status("This step")).toHaveText("Line 6 returns 3");
  });

  await test.step("full coverage leaves survivors, which show in the source", async () => {
    await page.getByRole("tab", { name: "Mutants" }).press("Enter");
    await app.button("Run mutants").press("Enter");
    await expect(status("Mutation score")).toHaveText("12 of 15 killed");
    await expect(app.coverage).toHaveText("100% branches");
    await expect(app.sourcePane.locator(".inset").first()).toHaveText("if age > 65:");
    await expect(app.sourcePane.locator(".line-current")).toHaveCount(0);
    await checkBothThemes();
  });

  await test.step("the solver adds tests that kill them", async () => {
    await mutants.first().getByRole("button", { name: "Kill it" }).press("Enter");
    await expect(status("Mutation score")).toHaveText("14 of 15 killed", { timeout: 90_000 });
    await expect(mutants.first()).toContainText("killed: test_fare_returns_1_unlike_mutant fails");
    await app.button("Show").press("Enter");
    expect(await app.textOf("Tests")).toContain("assert fare(65, 1) == 1");
  });

  await test.step("an edit to the source takes the diffs away", async () => {
    await expect(app.sourcePane.locator(".inset")).toHaveCount(1);
    await app.append("Source", "# later");
    await expect(app.sourcePane.locator(".inset")).toHaveCount(0);
  });
});

test("run --mutate scores each function and lists its survivors", async () => {
  const { status, stdout } = await inFolder(FILES, (cwd) =>
    pathwise(cwd, "run fares.py test_fares.py --mutate --json"),
  );
  const [fare, , pay] = JSON.parse(stdout).functions.map(({ mutants }) => mutants);
  expect([status, fare.killed, fare.total, pay.killed, pay.total]).toEqual([0, 12, 15, 0, 5]);
  expect(fare.survivors[0]).toMatchObject({
    line: 5,
    before: "if age >= 65:",
    after: "if age > 65:",
    reached: true,
  });
  expect(pay.survivors[0].reached).toBe(false);
});
