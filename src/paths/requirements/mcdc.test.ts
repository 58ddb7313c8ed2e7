import fc from "fast-check";
import { expect, test } from "vitest";
import { analysisOf } from "../../../test/core";
import { decisionsOf } from "./list";
import { spellValues } from "./logic";
import { spellFormula, truthTableOf } from "./mcdc";

const analysed = (body: string) => analysisOf(`def f(a, b, c):\n    ${body}`, "f", { criterion: "mcdc" });
const decisionsIn = (body: string) => decisionsOf(analysed(body).requirements);

test.each(["if (a and b) or c: pass", "return (a and b) or c", "x = 1 if a and b or c else 2"])(
  "the textbook's table and pairs: %s",
  (body) => {
    const [decision] = decisionsIn(body);
    const { rows, pairs } = truthTableOf(decision);
    expect(spellFormula(decision.formula)).toBe("(A and B) or C");
    expect(rows.map(({ values }) => spellValues(values)).join(" ")).toBe("TTT TTF TFT TFF FTT FTF FFT FFF");
    expect(spellValues(rows.map(({ outcome }) => outcome))).toBe("TTTFTFTF");
    expect(pairs.map((each) => each.join(" "))).toEqual(["2,6", "2,4", "3,4 5,6 7,8"]);
  },
);

test.each([
  ["return a or 'nobody'", ["a"]],
  ["return a and b or Default()", ["a and b"]],
  ["return not (a or b)", ["not (a or b)"]],
  ["if g(a or b) and c: pass", ["a or b", "g(a or b) and c"]],
  ["while True: return [x for x in a if b and c]", []],
  ["for x in a:\n        match x:\n            case 1 if b: pass", ["a has an item", "x matches 1 if b"]],
  ["try: g()\n    finally: assert a and b", ["a and b"]],
  ["return\n    if a and b: pass", []],
])("the decisions of %j", (body, texts) => {
  expect(decisionsIn(body).map(({ text }) => text)).toEqual(texts);
});

test("a case and the if that opens its body have different keys", () => {
  const { requirements } = analysed("match a:\n        case 1:\n            if b: pass");
  expect(requirements.map(({ key }) => key)).toEqual(["clause 4:12:case", "clause 4:12"]);
});

test("a decision with too many evaluations is left out by name, and a long plain one is not", () => {
  const pairs = Array.from({ length: 9 }, (_, n) => `(a[${n}] or b[${n}])`).join(" and ");
  expect(analysed(`if ${pairs}: pass\n    if c: pass`)).toMatchObject({
    requirements: [{ id: 1 }],
    caveat: expect.stringContaining("The decision at line 2 is left out"),
  });
  const [long] = decisionsIn(`return ${Array.from({ length: 30 }, (_, n) => `a[${n}]`).join(" or ")}`);
  expect(truthTableOf(long).rows).toHaveLength(31);
  expect(truthTableOf(long).pairs[29]).toEqual([[30, 31]]);
});

const { formula } = fc.letrec((tie) => ({
  formula: fc.oneof({ maxDepth: 3 }, fc.constant("?"), tie("compound"), tie("compound"), tie("compound")),
  compound: fc
    .tuple(fc.constantFrom("", "", "not "), tie("formula"), fc.constantFrom("and", "or"), tie("formula"))
    .map(([not, left, operator, right]) => `${not}(${left} ${operator} ${right})`),
}));

test("tables, pairs and the ways to meet them agree with brute force", () => {
  fc.assert(
    fc.property(formula, (shape: string) => {
      let count = 0;
      const text = shape.replaceAll("?", () => `a[${count++}]`);
      const evaluate = new Function(
        "a",
        `return ${text.replaceAll("not ", "!").replaceAll("and", "&&").replaceAll("or", "||")}`,
      );
      const rows = Array.from({ length: 2 ** count }, (_, row) => {
        const values = [...row.toString(2).padStart(count, "0")].map((digit) => digit === "0");
        const read = values.map(() => "-");
        const watched = values.map((value, index) => ({
          get: () => {
            read[index] = value ? "T" : "F";
            return value;
          },
        }));
        return { outcome: evaluate(Object.defineProperties({}, { ...watched })), read: read.join("") };
      });
      const pairs = Array.from({ length: count }, (_, clause) => {
        const bit = 1 << (count - 1 - clause);
        return rows.flatMap(({ outcome }, row) =>
          row & bit || outcome === rows[row | bit].outcome ? [] : [[row, row | bit]],
        );
      });

      const { requirements } = analysed(`if ${text}: pass`);
      expect(
        requirements.map(({ ways }) =>
          ways.map((way) => `${way.map(({ values }) => spellValues(values))}`).sort(),
        ),
      ).toEqual(
        pairs.map((each) => [...new Set(each.map((pair) => `${pair.map((row) => rows[row].read)}`))].sort()),
      );
      if (count > 6) return;
      const table = truthTableOf(requirements[0].detail.decision);
      expect(
        table.rows.map(({ outcome, evaluation }) => ({ outcome, read: spellValues(evaluation.values) })),
      ).toEqual(rows);
      expect(table.pairs).toEqual(pairs.map((each) => each.map((pair) => pair.map((row) => row + 1))));
    }),
    { seed: 3, numRuns: 150 },
  );
});
