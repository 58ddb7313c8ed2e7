import { expect } from "@playwright/test";
import { colleague, test, withoutPython } from "./support/app";

test("an infeasible path is explained, and the proof lasts as long as the source", async ({
  app,
  browser,
}) => {
  const fetched: string[] = [];
  app.page.context().on("request", (request) => fetched.push(request.url()));
  await app.open();
  await app.finish("Generate tests");
  await expect(app.paths.first()).toContainText("followed");
  expect(fetched.filter((url) => url.includes("/z3"))).toEqual([]);

  await app.choose("Examples", /Ticket prices/);
  await app.finish("Generate tests");
  const infeasible = app.paths.filter({ hasText: "infeasible" });
  await expect(infeasible).toHaveCount(2);
  await expect(infeasible.first()).toContainText(
    /cannot both hold.*age < 16.*age >= 65.*Assuming age is int/,
  );
  await expect(app.paths.nth(1)).toContainText(/Substitute for path 1.*followed/);
  await expect(app.page.getByText("3 / 3 followed")).toBeVisible();
  await expect(app.page.getByText(/^4 of 6 paths, and 1 substitute$/)).toBeVisible();
  expect(fetched.filter((url) => url.includes("z3-built.wasm"))).toHaveLength(1);

  await app.finish("Run tests");
  await expect(infeasible).toHaveCount(2);
  const other = await colleague(browser, await app.share(), withoutPython);
  await expect(other.paths.filter({ hasText: "infeasible" })).toHaveCount(2);
  await other.page.context().close();
  await app.page.keyboard.press("Escape");

  await app.page.getByRole("combobox", { name: "Criterion" }).selectOption("all");
  await expect(infeasible.first()).toContainText("age >= 65");
  await app.paste("Source", (await app.textOf("Source")).replace("age < 16", "age < 99"));
  await app.finish("Run tests");
  await expect(app.paths.first()).toContainText(/missed|followed/);
  await expect(infeasible).toHaveCount(0);
});

test("Stop works while Z3 loads, and paths stay missed if it cannot", async ({ app }) => {
  const context = app.page.context();
  await context.route(/z3-worker/, () => {});
  await app.open();
  await app.choose("Examples", /Ticket prices/);
  await app.button("Generate tests").click();
  await expect(app.page.getByText(/Asking Z3/)).toBeVisible({ timeout: 90_000 });
  await app.button("Stop").click();
  await expect(app.button("Generate tests")).toBeEnabled();
  expect(await app.textOf("Tests")).toContain("def test_ticket_price");

  await context.route(/z3-worker/, (route) => route.abort());
  await app.finish("Generate tests");
  await expect(app.page.getByText(/Z3 could not be loaded/)).toBeVisible();
  await expect(app.paths.filter({ hasText: "missed" })).toHaveCount(2);
});
