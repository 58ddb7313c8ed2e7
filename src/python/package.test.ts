import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runOn } from "../../test/core";

// The package's own tests run where it does: in Pyodide.
test.each(readdirSync("src/python/tests").filter((name) => name.endsWith(".py")))("%s", async (name) => {
  const run = await runOn("", readFileSync(`src/python/tests/${name}`, "utf8"), { seconds: 30 });
  expect(
    run.tests.filter(({ outcome }) => outcome !== "passed").map(({ name, details }) => `${name}\n${details}`),
  ).toEqual([]);
  expect(run.tests.length).toBeGreaterThan(0);
});
