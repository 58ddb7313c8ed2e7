import fc from "fast-check";
import { expect, it } from "vitest";
import { movedOffset, stretchesBetween } from "./stretches";

const texts = fc.array(fc.constantFrom("", "a", "ab", "    ", "😀", "😁")).map((lines) => lines.join("\n"));

it("gives stretches that make the one text of the other", () => {
  const property = fc.property(texts, texts, (old, text) => {
    const made = stretchesBetween(old, text).reduceRight(
      (whole, { start, end, inserted }) => whole.slice(0, start) + inserted + whole.slice(end),
      old,
    );
    expect(made).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it.each([
  ["def mine():\n    |", "import m\n\ndef mine():\n    |\n\n\ndef test():\n    pass\n"],
  ["|def mine(): ...", "import m\n|def mine(): ..."],
  ["import a\nx = |1\n# sums\n", "import a\nimport b\nx = |1\ndef test(): ...\n# other sums\n"],
])("keeps the cursor in its place in %j", (old, text) => {
  const stretches = stretchesBetween(old.replace("|", ""), text.replace("|", ""));
  expect(movedOffset(stretches, old.indexOf("|"))).toBe(text.indexOf("|"));
});
