import { expect, it } from "vitest";
import { likelyCause } from "./causes";

const causeOf = (text: string, message = "invalid syntax"): string | undefined =>
  likelyCause(text, { line: 1, message });

it.each([
  ["Here is the function:", "prose"],
  ["Here's the function:", "prose"],
  ["Sure! this one’s for `f`.", "prose"],
  ["Copy code", "prose"],
  ["> def f(x):\n>     return x", "quoted"],
  ["    return 2```", "Markdown fence"],
])("names what is wrong with %j", (text, cause) => {
  expect(causeOf(text)).toContain(cause);
});

it.each(["Total = = 1", "Red if dark else", "Node(left right)", "for item in items"])(
  "does not take %j for prose",
  (text) => expect(causeOf(text)).toBeUndefined(),
);

it("asks for the def of a body that came without it", () => {
  expect(causeOf("return 1", "'return' outside function")).toContain("def");
});
