import { join } from "node:path";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { inFolder } from "../test/native";
import { testInOpenTab } from "./support/open-tab";
import { FEES, FEES_TESTS } from "./support/samples";

testInOpenTab("a file, a zip and a folder open, and a compiled wheel is refused", async ({ app }) => {
  await app.open();
  await app.drop({ "fees.py": `\uFEFF${FEES.replaceAll("\n", "\r\n")}`, "test_fees.py": FEES_TESTS });
  await expect(app.focal).toHaveValue("late_fee");
  expect([await app.textOf("Source"), await app.textOf("Tests")]).toEqual([FEES, FEES_TESTS]);

  await app.drop({ "fast-1.0-cp314-cp314-linux_x86_64.whl": zipSync({ "fast/core.so": new Uint8Array(4) }) });
  await expect(app.error).toContainText("compiled package");
  await expect(app.focal).toHaveValue("late_fee");

  await app.drop({ "work.zip": zipSync({ "work/zipped.py": strToU8("def zipped():\n    return 1\n") }) });
  await expect(app.focal).toHaveValue("zipped");

  const shop = {
    "shop/__init__.py": "",
    "shop/rates.py": "VAT = 20\n",
    "shop/prices.py":
      "from .rates import VAT\n\n\ndef gross(net: int):\n    if net > VAT:\n        return net + VAT\n    return net\n",
  };
  await inFolder(shop, async (folder) => {
    await app.dropFromDisk(join(folder, "shop"));
    await expect(app.focal).toHaveValue("gross");
  });
  await app.finish("Generate tests");
  await expect(app.coverage).toHaveText("100% branches");
  expect(await app.textOf("Tests")).toContain("from shop.prices import gross");
});

testInOpenTab("a missing import is named, and dropping it and its data mends that", async ({ app }) => {
  await app.openFiles({ "fees.py": `import numpy\n\n\n${FEES}` });
  await expect(app.paths).toHaveCount(3);
  await app.finish("Generate tests");
  await expect(app.error).toContainText("'numpy' is missing");

  await app.paste("Source", `import tariffs\n\n\n${FEES}`);
  await app.finish("Generate tests");
  await expect(app.error).toContainText(/'tariffs' is missing.*drop it on the page/);
  await app.drop({
    "tariffs.py":
      "import json, pathlib\n\nALL = json.loads(pathlib.Path(__file__).with_suffix('.json').read_text())\n",
  });
  await expect(app.page.getByText("Added tariffs.py")).toBeVisible();
  await app.drop({ "tariffs.json": '{"daily": 2}' });
  await expect(app.page.getByText("Added tariffs.json")).toBeVisible();
  await app.finish("Generate tests");
  await expect(app.coverage).toHaveText("100% branches");
});
