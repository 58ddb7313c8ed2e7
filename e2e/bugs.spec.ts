import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { inFolder, runNative } from "../test/native";
import { status, tab, test } from "./support/app";
import { expectAccessible } from "./support/axe";
import { pathwise } from "./support/command";

const MEAN = `def mean_paid(amounts: list[int]) -> float:
    paid = [a for a in amounts if a > 0]
    if not amounts:
        return 0.0
    return sum(paid) / len(paid)
`;
const MENDED = MEAN.replace("not amounts", "not paid");

test("a bug is found, stepped through, assumed away, mended and compared with the code before", async ({
  app,
  page,
}) => {
  const found = page.getByRole("list", { name: "Counterexamples" }).getByRole("listitem");
  const assume = page.getByRole("textbox", { name: "Assume" });
  await app.openFiles({ "bills.py": MEAN });
  await app.button("Find bugs").click();
  await expect(found).toHaveText([/ZeroDivisionError at line 5.*mean_paid\(\[0\]\)/], { timeout: 60_000 });
  await expectAccessible(page, "bug");
  await app.button("Step through").click();
  await expect(page.getByText("Line 2 runs next")).toBeVisible();

  await app.button("Back to the bug").click();
  await app.button("Add a test").click();
  await app.finish("Generate tests");
  await expect(app.result("test_mean_paid_does_not_crash")).toContainText("ZeroDivisionError");

  await tab(page, "Bugs").click();
  await assume.fill("all(a > 0 for a in amounts)");
  await assume.press("Enter");
  await expect(status(page, "Verdict")).toContainText(/No bug was found in [\d,]+ inputs/, {
    timeout: 60_000,
  });
  await assume.fill("");

  await app.paste("Source", MENDED);
  await app.button("Compare").click();
  await expect(found).toHaveText([/Beforeraises ZeroDivisionError.*Now0\.0/], { timeout: 60_000 });
  await expect(page.getByRole("region", { name: /^The path in (Before|Now)$/ })).toHaveCount(2);
  await expectAccessible(page, "comparison");
});

test("check and compare exit 1 with a counterexample, whose test fails natively until the code is mended", async () => {
  const files = { "bills.py": MEAN, "mended/bills.py": MENDED };
  await inFolder(files, async (folder) => {
    const results = await Promise.all([
      pathwise(folder, "check bills.py --json --effort 0.1 --out test_check.py"),
      pathwise(folder, "compare mended/bills.py bills.py --json --out test_compare.py"),
    ]);
    for (const { status, stdout } of results)
      expect([status, JSON.parse(stdout).functions]).toMatchObject([
        1,
        [{ name: "mean_paid", verdict: "counterexample", counterexamples: [{ call: "mean_paid([0])" }] }],
      ]);
    const tests = Object.fromEntries(
      ["test_check.py", "test_compare.py"].map((name) => [name, readFileSync(`${folder}/${name}`)]),
    );
    for (const [source, summary] of [
      [MEAN, "2 failed"],
      [MENDED, "2 passed"],
    ] as const)
      await inFolder({ "bills.py": source, ...tests }, (copy) =>
        expect(runNative(copy, ["pytest", "-q"]).output).toContain(summary),
      );
  });
});
