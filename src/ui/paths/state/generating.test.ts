import { expect, it, vi } from "vitest";
import { fixture } from "../../../../test/core";
import { app, firstVisit, setUpPage } from "../../../../test/page";
import { newWorkspace } from "../../../workspace/schema";
import { openFile, removeSource, renameSource } from "../../workspace/files";
import { settingsAtom } from "../../workspace/settings";
import { currentWorkspace, textOf, writeFile } from "../../workspace/workspace";
import { generate } from "./generating";

setUpPage();

const paths = (): string[] => currentWorkspace(app).files.map(({ path }) => path);
const countIn = (path: string): number => textOf(currentWorkspace(app), path).split("def test_").length - 1;

/** The user acts as the search begins. The search takes no notice of a stop, which would restart Python. */
async function generateWhile(act: () => void): Promise<void> {
  const files = [
    { path: "ship.py", text: fixture("ship.py") },
    { path: "other.py", text: "def f(): ...\n" },
  ];
  firstVisit(newWorkspace(files, "ship.py"));
  app.update(settingsAtom, { pathsOnly: true });
  const { request } = app.sandbox;
  app.sandbox.request = (op, asked, options) => {
    if (op !== "solve") return request(op, asked, options);
    app.sandbox.request = request;
    act();
    return request(op, asked, { ...options, signal: undefined });
  };
  await generate(app);
}

it("goes on under the new name of a file that is renamed meanwhile", async () => {
  await generateWhile(() => renameSource(app, "post"));
  expect([paths().sort(), countIn("test_post.py")]).toEqual([["other.py", "post.py", "test_post.py"], 5]);
  expect(currentWorkspace(app).results?.run.tests.map(({ outcome }) => outcome)).toEqual(
    Array(5).fill("passed"),
  );
});

it("writes nothing for a file that is removed meanwhile, even if another takes its name", async () => {
  await generateWhile(() => {
    removeSource(app);
    writeFile(app, "ship.py", "def newer(): ...\n");
  });
  expect(paths()).toEqual(["other.py", "ship.py"]);
});

it("writes to the right file when another is opened meanwhile", async () => {
  await generateWhile(() => openFile(app, "other.py"));
  expect([countIn("test_ship.py"), countIn("test_other.py")]).toEqual([5, 0]);
});

it("leaves half-typed code alone, and adds the tests once it is valid", async () => {
  const typed = "def test_mine():\n    assert max(1,";
  await generateWhile(() => writeFile(app, "test_ship.py", typed));
  expect(textOf(currentWorkspace(app), "test_ship.py")).toBe(typed);
  writeFile(app, "test_ship.py", `${typed} 2)`);
  await vi.waitFor(() => expect(countIn("test_ship.py")).toBe(6), { timeout: 30_000 });
  expect(textOf(currentWorkspace(app), "test_ship.py")).toContain(`${typed} 2)\n`);
});
