import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { type App, test } from "./support/app";
import { expectAccessible } from "./support/axe";
import { pathwise } from "./support/command";
import { testInOpenTab } from "./support/open-tab";

const SOURCE = `def admit(scores: list, member: bool, fee: int):
    best = 0
    for score in scores:
        if score > best:
            best = score
    if (best > 5 and member) or fee > 9:
        return "<in>"
    return "out"
`;

const TESTS = `from club import admit


def test_one_score():
    assert admit([6], True, 0) == "<in>"
`;

const requirements = (page: Page) => page.getByRole("list", { name: "Requirements" }).getByRole("listitem");
const choose = (page: Page, label: string) =>
  page.getByRole("combobox", { name: "Criterion" }).selectOption({ label });

async function exported(app: App, format: string): Promise<Buffer> {
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.choose("Export or start a graph", new RegExp(`^${format}`)),
  ]);
  return readFileSync(await download.path());
}

testInOpenTab("a student meets the textbook's criteria on their own code", async ({ app, page }) => {
  await app.openFiles({ "club.py": SOURCE, "test_club.py": TESTS });
  const pane = page.getByRole("region", { name: "Paths", exact: true });

  await test.step("a test tours some prime paths directly, and some with side trips", async () => {
    await choose(page, "Prime path");
    await app.finish("Run tests");
    await expect(requirements(page).filter({ hasText: "[0, 1, 2, 3, 4]" })).toContainText(
      "Met by test_one_score",
    );
    await expect(requirements(page).filter({ hasText: "[0, 1, 2, 5, 6]" })).toContainText(
      "only with side trips",
    );
    await app.button("Requirement 1").click();
    await expect(app.result("test_one_score")).toHaveAttribute("data-state", "related");
  });

  await test.step("the same run is judged under MC/DC, and the solver adds the rest", async () => {
    await choose(page, "MC/DC");
    const rows = page.getByRole("table", { name: "Truth table of line 6" }).getByRole("row");
    await expect(rows).toHaveCount(9);
    await expect(rows.filter({ hasText: "test_one_score" })).toHaveText([/^1TT\(T\)T/, /^2TT\(F\)T/]);
    await expect(requirements(page).filter({ hasText: "Condition C" })).toContainText("(3,4) (5,6) (7,8)");
    await app.finish("Generate tests");
    await expect(pane).toContainText("5 / 5 met");
    await expect(app.plainResults).toHaveCount(4);
    await app.button("Requirement 3").click();
    await expectAccessible(page, "mcdc");
  });

  await test.step("the graph is exported in four forms", async () => {
    const texts = await page.evaluate(
      (svg) =>
        [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")].map(
          (each) => each.textContent,
        ),
      String(await exported(app, "SVG")),
    );
    expect(texts).toEqual(expect.arrayContaining(['return "<in>"', "true", "9"]));
    const png = await exported(app, "PNG");
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16) > 600]).toEqual(["PNG", true]);
    expect(String(await exported(app, "DOT"))).toContain('label="8: return \\"<in>\\""');
    expect(String(await exported(app, "Mermaid"))).toContain('n8(["8: return #34;#60;in#62;#34;"])');
  });

  await test.step("a bare graph is typed, and outlasts a slip", async () => {
    await choose(page, "Prime path");
    await app.choose("Export or start a graph", /^New bare graph/);
    await expect(requirements(page)).toHaveCount(5);
    await app.paste("Source", "1 2\n2 2\n2 3\n");
    await expect(requirements(page)).toContainText(["[1, 2, 3]", "[2, 2]"]);
    await expect(app.paths).toContainText(["[1, 2, 3]", "[1, 2, 2, 3]"]);
    await app.append("Source", "3");
    await expect(page.getByRole("region", { name: "Graph" })).toContainText(
      "Last good graph. Line 4: An edge is two",
    );
    await expect(requirements(page)).toHaveCount(2);
  });

  await test.step("code gets the pane of tests back", async () => {
    await app.choose("Examples", /Ticket prices/);
    await expect(app.button("Generate tests")).toBeVisible();
  });
});

test("the command reads a bare graph", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pathwise-"));
  const [published] = JSON.parse(readFileSync("fixtures/graphs.json", "utf8"));
  writeFileSync(join(folder, "sheet.edges"), published.edges.join("\r\n"));
  const { stdout } = await pathwise(folder, "paths sheet.edges --criterion prime --json");
  const [{ name, graph, requirements, paths }] = JSON.parse(stdout).functions;
  expect([name, graph.entry, paths.length]).toEqual(["sheet", "1", 6]);
  expect(requirements.map((nodes: string[]) => nodes.join(" "))).toEqual(published.prime);

  for (const [args, cause] of [
    ["paths sheet.edges --criterion mcdc", "MC/DC needs conditions"],
    ["generate sheet.edges", "no code to test"],
  ] as const)
    expect(await pathwise(folder, args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  rmSync(folder, { recursive: true });
});
