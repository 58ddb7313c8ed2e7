import { expect, test } from "@playwright/test";
import { fromFragment } from "../src/workspace/links/link";
import { SAVED } from "../test/forms";
import { inFolder, nativePython, runNative } from "../test/native";
import { pathwise } from "./support/command";
import { FEES } from "./support/samples";

test("pasted code is linked and tested as clean code is, and tidy makes it fit for plain pytest", async () => {
  const files = { "fees.py": SAVED["a fence amid prose"](FEES), "a.edges": "a\u001bc b\u009b\n" };
  await inFolder(files, async (folder) => {
    expect(fromFragment((await pathwise(folder, "link fees.py")).stdout).files[0]?.text).toBe(FEES);
    const { status, stderr } = await pathwise(
      folder,
      "generate fees.py --function late_fee --paths-only --out test_fees.py",
    );
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/Markdown fence.*pathwise tidy fees.py fees.py/),
    ]);
    expect((await pathwise(folder, "tidy fees.py fees.py")).status).toBe(0);
    if (nativePython) expect(runNative(folder, ["pytest", "-q"]).output).toContain("3 passed");

    await test.step("no name commands the terminal", async () => {
      const { stdout } = await pathwise(folder, "paths a.edges");
      expect(stdout).toContain("b\\u009b");
      expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
    });
  });
});
