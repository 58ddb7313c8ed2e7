import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FUZZ_TIMEOUT, fuzz } from "../../../../test/fuzz";
import { modelOf } from "../../../../test/scenarios";
import { CannotRun } from "../../../base/errors";
import { buildScenario } from "../../scenarios/build";
import { judgePasted } from "./pasted";
import { checksumOf, fingerprintOf, headerOf } from "./printed";

const NET = readFileSync("fixtures/races/account.net", "utf8");
const model = modelOf(NET);
const steps = ["deposit", "withdraw"].map((transition) => ({ transition, binding: { amount: "2" } }));
const scenario = buildScenario(model, { family: "legal", steps });

function sealed(lines: string[]): string {
  return `${lines.join("\n")}\npathwise end ${checksumOf(lines)}\n`;
}

function linesOf(run: number, balance = 0): string[] {
  return [
    `pathwise run ${headerOf({ run: [run, 2], net: fingerprintOf(model), code: "code", script: scenario })}`,
    ...["start 1 deposit", "end 1 ok", "start 2 withdraw", "end 2 ok", "idle", `look balance ${balance}`].map(
      (mark) => `@0 ${mark}`,
    ),
  ];
}

const OUTPUT = `   Compiling races v0.0.0\n${sealed(linesOf(1))}\ntest it ... ok\n${sealed(linesOf(2))}`;

test.each([
  ["as it was printed", OUTPUT],
  ["with CRLF and a BOM", `\ufeff${sealed(linesOf(1))}${sealed(linesOf(2))}`.replaceAll("\n", "\r\n")],
  ["indented, padded and double-spaced", OUTPUT.replaceAll("\n", "   \n\n\t")],
  ["with non-breaking spaces", OUTPUT.replaceAll(" ", "\u00a0")],
  ["in colour and in a fence", `\`\`\`\n${OUTPUT.replaceAll("ok", "\x1b[32mok\x1b[0m")}\`\`\``],
])("an output is judged %s", (_, text) => {
  expect(judgePasted(model, text).report).toMatchObject({ runs: 2, verdicts: { pass: 2 }, notes: [] });
});

test("a failure is shown first, and a net's layout and comments do not matter", () => {
  const moved = modelOf(`# Remark\n${NET}\nlayout\n  balance at (10, 20)\n`);
  const { shown, revision } = judgePasted(moved, sealed(linesOf(1)) + sealed(linesOf(2, 1)));
  expect(shown.verdict).toMatchObject({
    layer: "invariant",
    message: "balance is 1, where the net allows 0.",
  });
  expect(revision).toBe("code");
});

test("what cannot be judged is named", () => {
  const one = sealed(linesOf(1));
  for (const [text, message] of [
    [" \n", "nothing to judge"],
    ["@0 start 1 deposit\n@0 idle", "holds no run"],
    ["error[E0425]: cannot find value `x`", "cargo ran no scenario. It said: error[E0425]"],
    [one.slice(0, -20), "cut short or changed"],
    [one.slice(20), "cut short or changed"],
    [one.replace("balance 0", "balance 1"), "cut short or changed"],
    [one.replace("2 ok", "2 o\nk"), "cut short or changed"],
    ["x".repeat(9 * 2 ** 20), "more than 8 MB"],
  ])
    expect(() => judgePasted(model, text)).toThrow(message);
  expect(() => judgePasted(modelOf(NET.replace("n - amount", "n")), OUTPUT)).toThrow("of another net");
  expect(judgePasted(model, OUTPUT.slice(0, -20)).report.notes).toEqual([
    "Left out: 1 run cut short or changed on the way.",
  ]);
  expect(judgePasted(model, one).report.notes).toEqual(["The project has 2 runs, and this output only 1."]);
});

const failuresIn = (text: string) => judgePasted(model, text).report.verdicts.semanticFailure;

const splices = fc.array(
  fc.tuple(
    fc.nat(2000),
    fc.nat(30),
    fc.oneof(
      fc.string({ unit: "binary", maxLength: 3 }),
      fc.constantFrom("\n", " ", "1", "9", "\n@0 idle\n", "\n@0 stuck\n", "\n@0 end 2 Overdrawn\n"),
    ),
  ),
  { minLength: 1, maxLength: 3 },
);

function spliced(text: string, edits: [number, number, string][]): string {
  return edits.reduce(
    (so, [at, cut, put]) => so.slice(0, at % so.length) + put + so.slice((at % so.length) + cut),
    text,
  );
}

test(
  "no damage turns a passing output into a failure",
  () => {
    fuzz(splices, 1500, [CannotRun], (edits) => expect(failuresIn(spliced(OUTPUT, edits))).toBe(0));
  },
  FUZZ_TIMEOUT,
);

test(
  "nothing that has a right checksum crashes the reader",
  () => {
    let failures = 0;
    fuzz(splices, 1500, [CannotRun], (edits) => {
      const lines = spliced(linesOf(1).join("\n"), edits).split("\n");
      failures += failuresIn(sealed(lines.flatMap((line) => line.trim() || [])));
    });
    expect(failures).toBeGreaterThan(0);
  },
  FUZZ_TIMEOUT,
);
