import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { strFromU8 } from "fflate";
import { hasCargo, NO_CARGO, runCargo } from "../test/cargo";
import { inFolder } from "../test/native";
import { status, tab, test, withoutPython } from "./support/app";
import { expectAccessible } from "./support/axe";

const read = (name: string) => readFileSync(`fixtures/races/${name}`, "utf8");

test("Rust is written in the page, run by cargo, and judged in the page", async ({ app, page }) => {
  await withoutPython(page);
  test.setTimeout(240_000);
  const size = page.getByRole("combobox", { name: "With" });
  const { error } = app;

  await test.step("the example gives a project for the chosen Tokio", async () => {
    await page.goto(`${app.site}#example/tokio-mpsc`);
    await page.getByLabel("Tokio", { exact: true }).fill("1.52.2");
    await size.selectOption("5 scenarios");
    const files = await app.downloadZip("Download project");
    expect(strFromU8(files["tokio-mpsc-races/Cargo.toml"])).toContain('version = "=1.52.2"');
    await app.paste("Output of cargo", "running 3 tests");
    await expect(error).toContainText("This holds no run");
    await expectAccessible(page, "rust-steps");
    await page.getByLabel("Output of cargo").fill("pathwise run");
    await tab(page, "Adapter").click();
    await tab(page, "Races").click();
    await expect(page.getByLabel("Output of cargo")).toHaveValue("pathwise run");
    await tab(page, "Adapter").click();
    await expect(status(page, "Structure")).toContainText("It has a method for each call");
  });

  await test.step("a net of one's own gets an adapter in Rust", async () => {
    await app.drop({ "account.net": read("account.net") });
    await expect(page.getByRole("application", { name: /^Net with 1 place/ })).toBeVisible();
    await tab(page, "Adapter").click();
    await page.getByLabel("Adapter's language").selectOption("Rust");
    await expect(app.button("Open a Rust file as the subject")).toBeVisible();
    await app.paste("Subject", read("account.rs"));
    await app.button("Write a starting adapter").click();
    await app.paste("Adapter", read("account_adapter.rs").replace("fn deposit", "fn pay_in"));
    await expect(status(page, "Structure")).toHaveText(
      "The net needs a method pub fn deposit(&self, amount).",
    );
    await page.keyboard.press("ControlOrMeta+z");
    await page.keyboard.press("ArrowDown");
    await expect(status(page, "Structure")).toContainText("It has a method for each call");
    await expectAccessible(page, "rust-adapter");
  });

  test.skip(!hasCargo, NO_CARGO);
  await test.step("its project's output is judged, and travels in a link", async () => {
    await size.selectOption("36 scenarios");
    const files = await app.downloadZip("Download project");
    const { output } = await inFolder(files, (folder) => runCargo(join(folder, "account-races"), "run"));
    await app.paste("Output of cargo", output);
    const verdict = /\w's withdraw\(\d\) ended in ok, but only Overdrawn was possible/;
    await expect(status(page, "Verdict")).toHaveText(verdict);
    await expectAccessible(page, "rust-failure");
    expect(Object.keys(await app.downloadZip("Download test"))).toContain(
      "test_account_withdraw_outcome/Cargo.toml",
    );

    const link = await app.share();
    await page.goto("about:blank");
    await page.goto(link);
    await expect(status(page, "Verdict")).toHaveText(verdict);
    await expect(app.button("Download project")).toBeVisible();
  });
});
