import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runOn } from "../../test/core";

// `npm run test:python` runs all of the package's tests natively. These are the files that ask for Pyodide too.
const files = readdirSync("src/python/tests", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".py"))
  .map((name) => ({ name, text: readFileSync(`src/python/tests/${name}`, "utf8") }))
  .filter(({ text }) => /^pytestmark = pytest\.mark\.pyodide$/m.test(text));

test.each(files)("$name", async ({ text }) => {
  const run = await runOn("", text, { seconds: 30 });
  expect(
    run.tests.filter(({ outcome }) => outcome !== "passed").map(({ name, details }) => `${name}\n${details}`),
  ).toEqual([]);
  expect(run.tests.length).toBeGreaterThan(0);
});
