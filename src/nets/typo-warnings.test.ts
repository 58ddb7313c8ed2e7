import { expect, it } from "vitest";
import { samplesIn } from "../../test/fuzz";
import { readNetFile } from "./file";

const notesOn = (text: string): string[] => readNetFile("a.net", Buffer.from(text)).notes;
const taking = (pattern: string, more = ""): string[] =>
  notesOn(
    `enum Light = red, green, lamp1\nplace p: tuple[Light, bool]\ntransition t\n input p: ${pattern}\n ${more}`,
  );

it.each(["gren", "greeen", "grene", "graen", "Green"])("warns of %s, and still opens the net", (name) => {
  expect(taking(`(${name}, _)`)).toEqual([
    expect.stringMatching(`^Line 4.* ${name} .*Did you mean green\\?`),
  ]);
});

it("warns of true for True", () => {
  expect(taking("(_, true)")).toEqual([expect.stringContaining("Did you mean True?")]);
});

it("is silent on members, on variables that are plainly meant, and on the examples", () => {
  const meant = ["(green, on)", "(light, red_too)", "(lamp, _)", "(r, _)"].flatMap((pattern) =>
    taking(pattern),
  );
  const examples = samplesIn("src/examples", ".net").flatMap(notesOn);
  expect([
    ...meant,
    ...taking("(read_, _)"),
    ...taking("(reed, _)", "with reed in Light"),
    ...examples,
  ]).toEqual([]);
});
