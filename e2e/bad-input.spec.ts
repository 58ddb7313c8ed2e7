import { expect } from "@playwright/test";
import { testInOpenTab } from "./support/open-tab";
import { FEES, FEES_TESTS } from "./support/samples";

const UNRULY = `import functools
import os
import threading

from fees import late_fee


def down(n):
    return down(n + 1)


@functools.lru_cache
def cached(n):
    return cached(n + 1)


def test_before():
    assert late_fee(0, False) == 0


def test_thread():
    threading.Thread(target=print).start()


def test_loop():
    while True:
        pass


def test_recursion():
    down(0)


def test_cached_recursion():
    cached(0)


def test_crash():
    os._exit(1)


def test_flood():
    for _ in range(20_000):
        print("x" * 1000)
    assert False


def test_after():
    assert late_fee(3, True) == 1
`;

testInOpenTab(
  "a syntax error is shown with its line, and code with no function says so",
  async ({ app, page }) => {
    await app.openFiles({ "fees.py": FEES, "test_fees.py": FEES_TESTS });
    await app.paste("Source", FEES.replace("if member:", "if member"));
    await expect(app.error).toContainText("fees.py, line 4");
    await expect(app.paths).toHaveCount(3);

    // Only CPython refuses this one.
    await app.paste("Source", FEES.replace("return 1", 'print "one"'));
    await app.finish("Generate tests");
    await expect(app.error).toContainText(/line 5.*Python 2/);

    await app.paste("Source", "RATE = 2\n");
    await expect(page.getByText("No function here")).toBeVisible();
    await app.finish("Generate tests");
    await expect(app.error).toContainText("no function");
    expect(await app.textOf("Tests")).toBe(FEES_TESTS);

    await app.paste("Source", FEES);
    await app.paste("Tests", `${FEES_TESTS}\ndef test_broken(:\n`);
    await app.finish("Run tests");
    await expect(app.error).toContainText("test_fees.py, line 11");
  },
);

testInOpenTab(
  "each unruly test gets its own explanation, and the others still report",
  async ({ app, page }) => {
    await app.openFiles({ "fees.py": FEES, "test_fees.py": UNRULY });
    await app.finish("Run tests");
    const expected = {
      test_before: "passed, followed path 1",
      test_thread: "passed",
      test_loop: "endless loop",
      test_recursion: "recursion went too deep",
      test_cached_recursion: "recursion went too deep",
      test_crash: "Python crashed",
      test_flood: "assert False",
      test_after: "passed, followed path 2",
    };
    for (const [name, words] of Object.entries(expected))
      await expect.soft(app.result(name)).toContainText(words);
    await expect(app.coverage).toHaveText("75% branches");

    await app.button("test_flood").click();
    await page.getByRole("tab", { name: "Output" }).click();
    await expect(app.result("test_flood")).toContainText("xxxxxxxx");
    expect((await page.locator("main").innerText()).length).toBeLessThan(500_000);
  },
);

testInOpenTab(
  "Stop ends a run that is stuck, keeps what was finished, and leaves Python usable",
  async ({ app }) => {
    const stuck = `${FEES_TESTS}\n\ndef test_stuck():\n    sum(range(10**12))\n`;
    await app.openFiles({ "fees.py": FEES, "test_fees.py": stuck });
    await app.button("Run tests").click();
    await expect(app.results).toHaveCount(2, { timeout: 60_000 });
    await app.button("Stop").click();
    await expect(app.page.getByText("Stopped.")).toBeVisible();
    await expect(app.results).toHaveCount(2);

    await app.paste("Tests", FEES_TESTS);
    await app.finish("Run tests");
    await expect(app.coverage).toHaveText("75% branches");
  },
);
