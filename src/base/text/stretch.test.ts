import { expect, test } from "vitest";
import { changedStretch } from "./stretch";

test("only the line that differs is replaced", () => {
  expect(changedStretch("a\nb = 1\nc\n", "a\nb = 2\nc\n")).toEqual({ start: 2, end: 7, inserted: "b = 2" });
});

test("a blank first line goes, and the first character stays", () => {
  expect(changedStretch("\n", "def f(): ...")).toEqual({ start: 0, end: 1, inserted: "def f(): ..." });
});

test("any short text is made into any other, in whole characters", () => {
  const pieces = ["", "\n", "a", "😀", "😁", "🈀"];
  const texts = pieces.flatMap((a) => pieces.flatMap((b) => pieces.map((c) => a + b + c)));
  const isMade = (old: string, text: string): boolean => {
    const { start, end, inserted } = changedStretch(old, text);
    return `${[...old.slice(0, start), ...inserted, ...old.slice(end)]}` === `${[...text]}`;
  };
  expect(
    texts.flatMap((old) => texts.filter((text) => !isMade(old, text)).map((text) => [old, text])),
  ).toEqual([]);
});

test("a change amid long texts is found exactly, whatever characters follow it", () => {
  const [above, below] = ["a = 1\n".repeat(500), "# 😀\n".repeat(500)];
  expect(changedStretch(`${above}b = 1\n${below}`, `${above}b = 22\n${below}`)).toEqual({
    start: 3000,
    end: 3005,
    inserted: "b = 22",
  });
});
