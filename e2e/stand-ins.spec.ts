import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { inFolder, runNative } from "../test/native";
import { testInOpenTab } from "./support/open-tab";

testInOpenTab(
  "one click stubs what pasted code lacks, and the downloaded tests carry the stand-ins",
  async ({ app }) => {
    const source = readFileSync("fixtures/pasted.py", "utf8");
    await app.open();
    await app.paste("Source", source);
    await app.focal.selectOption("show_invoice");
    await app.finish("Generate tests");
    await expect(app.error).toContainText("'requests' is missing");

    await app.button("Stub what is missing").click();
    await expect(app.coverage).toHaveText("100% branches", { timeout: 60_000 });
    await app.focal.selectOption("exchange_rate");
    await app.finish("Generate tests");
    await expect(app.coverage).toHaveText("100% branches");

    const { name, text } = await app.download("Download tests");
    const { status, output } = await inFolder({ "show_invoice.py": source, [name]: text }, (folder) =>
      runNative(folder, ["pytest"]),
    );
    expect(status, output).toBe(0);
  },
);
