import { expect, it, vi } from "vitest";
import { fixture } from "../../../../test/core";
import { firstVisit, pageSandbox, setUpPage } from "../../../../test/page";
import { newWorkspace } from "../../../workspace/schema";

setUpPage();
const { generate } = await import("./generating");
const { openFile, removeSource, renameSource } = await import("../../workspace/files");
const { currentWorkspace, textOf, writeFile } = await import("../../workspace/workspace");

const paths = (): string[] => currentWorkspace().files.map(({ path }) => path);
const countIn = (path: string): number => textOf(currentWorkspace(), path).split("def test_").length - 1;

/** The user acts as the search begins. The search takes no notice of a stop, which would restart Python. */
async function generateWhile(act: () => void): Promise<void> {
  const files = [
    { path: "ship.py", text: fixture("ship.py") },
    { path: "other.py", text: "def f(): ...\n" },
  ];
  firstVisit(newWorkspace(files, "ship.py"));
  const { request } = pageSandbox;
  pageSandbox.request = (op, asked, options) => {
    if (op !== "solve") return request(op, asked, options);
    pageSandbox.request = request;
    act();
    return request(op, asked, { ...options, signal: undefined });
  };
  await generate();
}

it("goes on under the new name of a file that is renamed meanwhile", async () => {
  await generateWhile(() => renameSource("post"));
  expect([paths().sort(), countIn("test_post.py")]).toEqual([["other.py", "post.py", "test_post.py"], 5]);
  expect(currentWorkspace().results?.run.tests.map(({ outcome }) => outcome)).toEqual(
    Array(5).fill("passed"),
  );
});

it("writes nothing for a file that is removed meanwhile, even if another takes its name", async () => {
  await generateWhile(() => {
    removeSource();
    writeFile("ship.py", "def newer(): ...\n");
  });
  expect(paths()).toEqual(["other.py", "ship.py"]);
});

it("writes to the right file when another is opened meanwhile", async () => {
  await generateWhile(() => openFile("other.py"));
  expect([countIn("test_ship.py"), countIn("test_other.py")]).toEqual([5, 0]);
});

it("leaves half-typed code alone, and adds the tests once it is valid", async () => {
  const typed = "def test_mine():\n    assert max(1,";
  await generateWhile(() => writeFile("test_ship.py", typed));
  expect(textOf(currentWorkspace(), "test_ship.py")).toBe(typed);
  writeFile("test_ship.py", `${typed} 2)`);
  await vi.waitFor(() => expect(countIn("test_ship.py")).toBe(6), { timeout: 30_000 });
  expect(textOf(currentWorkspace(), "test_ship.py")).toContain(`${typed} 2)\n`);
});
