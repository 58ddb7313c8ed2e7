import { expect } from "@playwright/test";
import { test } from "./support/app";
import { expectAccessible } from "./support/axe";
import { keepPicture } from "./support/pictures";

test.use({ viewport: { width: 1280, height: 720 } });

const WITH_PYTHON = { timeout: 90_000 };

test("a lecture is given at a projector, by keyboard", async ({ app, page }) => {
  const status = (name: string) => page.getByRole("status", { name, exact: true });
  const field = (name: string) => page.getByRole("textbox", { name });
  const openTab = (name: string) => page.getByRole("tab", { name }).press("Enter");
  const togglePane = (name: string) =>
    page.getByRole("group", { name: "Panes" }).getByRole("button", { name }).press("Enter");
  const picture = (name: string) => keepPicture(page, `lecture-${name}`);
  const tryInput = async (text: string) => {
    await field("Arguments").fill(text);
    await page.keyboard.press("Enter");
  };
  const variables = page.getByRole("list", { name: "Variables" }).getByRole("listitem");
  const mutants = page.getByRole("list", { name: "Mutants" }).getByRole("listitem");
  const inSource = (selector: string) => app.sourcePane.locator(selector);

  await test.step("the type is large, and the room gets a short link", async () => {
    await app.open("?present&panes=source,graph,paths,tests&reveal=0#example/triangles");
    await expect(app.sourceLine("def classify")).toHaveCSS("font-size", "19px");
    expect(await app.share()).toBe(`${app.site}#example/triangles`);
    await app.button("QR code").press("Enter");
    await expect(page.getByRole("img", { name: "QR code" })).toBeInViewport({ ratio: 1 });
    await picture("qr");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
  });

  await test.step("the paths are revealed one by one", async () => {
    await expect(app.paths).toHaveCount(0);
    await app.button("Reveal the next path").press("Enter");
    await page.keyboard.press("PageDown");
    await expect(app.paths).toHaveCount(2);
    await picture("reveal");
  });

  await test.step("an input lights its path, and gives away none that is still hidden", async () => {
    await openTab("Try and step");
    await tryInput("1, 2, 3");
    await expect(status("Result")).toHaveText("returns 'not a triangle' followed path 2", WITH_PYTHON);
    await expect(variables.last()).toBeInViewport({ ratio: 1 });
    await picture("try");
    await tryInput("3, 4, 5");
    await expect(status("Result")).toHaveText("returns 'scalene'");
    await tryInput("3, 4");
    await expect(app.error).toContainText("missing 1 required positional argument");
    await expect(inSource(".line-lit")).toHaveCount(0);
    await app.button("One by one").press("Enter");
    await expect(app.paths).toHaveCount(5);
  });

  await test.step("a method is tried on an object", async () => {
    await app.choose("Examples", /Vending machine/);
    await expect(field("Set-up")).toHaveValue("vending_machine = VendingMachine()");
    await field("Set-up").fill("vending_machine = VendingMachine(); vending_machine.refill(2)");
    await tryInput("");
    await expect(status("Result")).toContainText("returns 'insert more'");
    await expect(variables).toHaveText(["self._stock = 2", "self._credit = 0"]);
    await expect(variables.last()).toBeInViewport({ ratio: 1 });
    await picture("method");
  });

  await test.step("a test is stepped through, forwards and back", async () => {
    await app.choose("Examples", /Binary search/);
    await togglePane("paths");
    await expect(app.paths).toHaveCount(0);
    await page.getByRole("button", { name: /^Generator/ }).press("Enter");
    await page.getByRole("menuitemcheckbox", { name: /One test for each path/ }).press("Enter");
    await app.finish("Generate tests");
    await app.button("One by one").press("Enter");
    await expect(app.results.nth(1)).toHaveText(/passed$/);
    await app.button("One by one").press("Enter");
    await expect(app.results.nth(1)).toContainText("followed path 2");
    await app.results
      .nth(1)
      .getByRole("button", { name: /^Step through/ })
      .press("Enter");
    await expect(page.getByRole("slider", { name: "Step" })).toBeFocused();
    await expect(status("This step")).toHaveText("Line 3 runs next");
    await page.keyboard.press("End");
    await expect(status("This step")).toHaveText("Line 7 returns 2");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await expect(status("This step")).toHaveText("Line 6 finds items[middle] == wanted");
    await expect(variables).toContainText(["low = 0", "● middle = 2"]);
    const top = async (locator = inSource(".line-current")) => (await locator.boundingBox())?.y;
    await expect.poll(async () => (await top()) === (await top(app.sourceLine("middle] ==")))).toBe(true);
    await expectAccessible(page, "lecture-step");
  });

  await test.step("full coverage leaves survivors, which show in the source", async () => {
    await openTab("Mutants");
    await app.button("Run mutants").press("Enter");
    await expect(status("Mutation score")).toHaveText(/^1\d of 23 killed$/, WITH_PYTHON);
    await expect(app.coverage).toHaveText("100% branches");
    await expect(app.coverage).toBeInViewport({ ratio: 1 });
    await expect(inSource(".inset").first()).toHaveText("low, high = 0, len(items) - 2");
    await expectAccessible(page, "lecture-mutants");
  });

  await test.step("the solver adds a test that kills one", async () => {
    await mutants.first().getByRole("button", { name: "Kill it" }).press("Enter");
    await expect(mutants.first()).toContainText(/killed: test_binary_search_\w+_unlike_mutant/, WITH_PYTHON);
    await picture("killed");
    await app.button("Show").press("Enter");
    expect(await app.textOf("Tests")).toContain("Kills the mutant with `low, high = 0, len(items) - 2`");
    await app.append("Source", "# An edit takes the diffs away.");
    await expect(inSource(".inset")).toHaveCount(0);
  });

  await test.step("a lesson locks the source, and leaves the killing to the student", async () => {
    await page.evaluate(() => location.assign("#lesson/mutants"));
    await expect(app.button("Why the source is locked")).toBeVisible();
    await expect(app.button("New file")).toHaveCount(0);
    await app.append("Source", "oops");
    expect(await app.textOf("Source")).not.toContain("oops");
    await openTab("Mutants");
    await app.button("Run mutants").press("Enter");
    await expect(status("Mutation score")).toHaveText(/^\d+ of \d+ killed$/, WITH_PYTHON);
    await expect(mutants.first()).toContainText("survived");
    await expect(page.getByRole("button", { name: /^Kill / })).toHaveCount(0);
    await picture("lesson");
  });
});
