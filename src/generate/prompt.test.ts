import { expect, it } from "vitest";
import { analysisOf, parse } from "../../test/core";
import { at } from "../paths/graph/types";
import { pathPrompt } from "./prompt";

const SOURCE = `LIMIT = 9


def unused():
    pass


class Till:
    def pay(self, amount):
        if amount < 0:
            raise ValueError("negative")
        if amount > LIMIT:
            return "card"
        return "cash"
`;

const { focal, paths } = analysisOf(SOURCE, "Till.pay");
const subject = { module: parse(SOURCE), moduleName: "shop.till", focal };

it("has the context, then the earlier tests, then a stub with the path's conditions and result", () => {
  const prompt = pathPrompt(subject, at(paths, 1), ["def test_earlier():\n    pass"]);
  expect(prompt).toMatch(
    /LIMIT = 9\s+class Till:\s+def pay[\s\S]+from shop\.till import Till\s+def test_earlier/,
  );
  expect(prompt).toContain(`def test_pay_path_2():
    """
    Testcase for pay(self, amount)
    where: not (amount < 0)
    and: amount > LIMIT
    returns: "card"
    """`);
  expect(prompt).not.toContain("unused");
});

it("says what a path raises", () => {
  expect(pathPrompt(subject, at(paths, 0), [])).toContain("raises: ValueError");
});
