import { expect, test } from "vitest";
import { anchorOf, hasPage, loadPage } from "./pages";
import { TOPICS } from "./topics";

test.each(Object.values(TOPICS))("Help finds %s", async (link) => {
  const [page, anchor] = link.split("#");
  expect(hasPage(page)).toBe(true);
  const anchors = (await loadPage(page)).match(/(?<=^#+ ).*/gm).map(anchorOf);
  expect(anchors).toContain(anchor ?? anchors[0]);
});
