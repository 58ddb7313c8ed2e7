import { expect, it } from "vitest";
import { analysisOf, parse } from "../../../test/core";
import { CONTEXT_PARTS } from "../context";
import { at } from "../graph/types";
import { argumentsIn } from "../syntax/literals";
import { linesOf } from "../syntax/source";
import { codePrompt, pathStub, stubPrompt } from "./prompt";
import { readDescriptions } from "./symprompt";

const SOURCE = `LIMIT = 9


def unused():
    pass


class Till:
    def __init__(self):
        self.paid = 0

    def pay(self, amount, tip=0, *rest, note=""):
        if amount < 0:
            raise ValueError("negative")
        if amount > LIMIT:
            return "card"
        return self.count(rounded(amount))

    def count(self, amount):
        return "cash"


def rounded(amount):
    return int(amount)
`;

const { module, focal, paths } = analysisOf(SOURCE, "Till.pay");
const subject = { module, moduleName: "shop.till", focal };
const code = codePrompt(subject, "context");

it("has the context, then the earlier tests, then a stub with the path's conditions and result", () => {
  const support = [{ names: ["os"], source: "import os", isImport: true }];
  const earlier = [{ name: "test_earlier", source: "def test_earlier():\n    pass", support }];
  const { prompt } = stubPrompt(subject, code, pathStub(subject, at(paths, 1)), earlier);
  expect(prompt).toMatch(/LIMIT = 9[\s\S]+from shop\.till import Till\nimport os\s+def test_earlier/);
  expect(prompt).toContain(`def test_pay_path_2():
    """
    Testcase for pay(self, amount, tip=0, *rest, note="")
    where: not (amount < 0)
    and: amount > LIMIT
    returns: "card"
    """`);
  expect(prompt).not.toContain("unused");
});

it("marks the five parts in order, each with the lines that it came from", () => {
  expect([...new Set(code.marks.map(({ part }) => part))]).toEqual(CONTEXT_PARTS);
  for (const { start, end, line, endLine } of code.marks)
    expect(code.prompt.slice(start, end)).toBe(linesOf(module, line, endLine));
});

it("shows a method under its class's header alone, without context", () => {
  expect(codePrompt(subject, "function").prompt).toMatch(
    /```python\nclass Till:\s+def pay[^`]+rounded\(amount\)\)\n```$/,
  );
});

it("says what a path raises", () => {
  expect(pathStub(subject, at(paths, 0)).docstring).toEqual(["where: amount < 0", "raises: ValueError"]);
});

it.each([
  "The paths:\n\n1. x is low: returns 0\n2. **x is high**:\n   - raises\n\nThat is all.",
  "Path 1: x is low: returns 0\nPath 2: x is high: raises",
  "<think>1. no</think>- x is low: returns 0\n- x is high: raises\n- x is high: raises\n```python\nprint()\n```",
  "```\n1) Path 1: x is low: returns 0\n2) Path 2: x is high: raises\n```",
  "These are the paths:\nx is low: returns 0\n\nx is high: raises",
])("reads the described paths in %j", (reply) => {
  expect(readDescriptions(reply)).toEqual(["x is low: returns 0", "x is high: raises"]);
});

it("finds the plain arguments of a test's calls, for the solver to start from", () => {
  const test =
    'def test_it():\n    amount = -5\n    Till().pay(amount, make(), 7, note="x")\n    till.pay(tip=[1, (2,)])\n    pay(f"{amount}")';
  expect(argumentsIn(parse, test, focal)).toEqual([{ amount: "-5", note: '"x"' }, { tip: "[1, (2,)]" }]);
});
