import { expect, test } from "vitest";
import { fixture } from "../../test/core";
import { readWorkspace } from "../workspace/schema";
import { entryNamed, SHORT_LINKS } from "./catalogue";

test("every short link that was ever given out still has its name", () => {
  expect(SHORT_LINKS).toEqual(
    expect.arrayContaining(fixture("version-1/short-links.txt").trim().split("\n")),
  );
});

test.each(SHORT_LINKS)("%s opens a workspace that can be stored whole", async (fragment) => {
  const workspace = await entryNamed(fragment)?.load();
  expect(readWorkspace(JSON.stringify(workspace), "example")).toEqual(workspace);
});
