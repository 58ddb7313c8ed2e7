import { expect } from "@playwright/test";
import { toFragment } from "../src/workspace/links/link";
import { newWorkspace } from "../src/workspace/schema";
import { test, withoutPython } from "./support/app";

const REPORT = `ORDER = *["a", "b"], "c"

class Report:
    @overload
    def title(self, text: str) -> str: ...
    @overload
    def title(self, text: None) -> None: ...
    def title(self, text: list[str] or None):
        if text is None:
            return None
        return f"{text:=^20}"

    def size(self):
        return 1
`;

test("the page opens at the implementation, whatever the syntax, and by its stored name too", async ({
  app,
  page,
}) => {
  await withoutPython(page);
  const files = [{ path: "report.py", text: REPORT }];
  for (const stored of [undefined, "Report.title#3"]) {
    await page.goto("about:blank");
    await app.open(toFragment(newWorkspace(files, "report.py", stored)));
    await expect(app.focal).toHaveValue("Report.title");
    await expect(app.paths).toHaveCount(2);
  }
  await expect(app.focal.getByRole("option")).toHaveText([
    "Report.title#1",
    "Report.title#2",
    "Report.title",
    "Report.size",
  ]);
});
