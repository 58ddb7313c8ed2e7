import { describe, expect, test } from "vitest";
import { parse } from "../../../test/core";
import { completionsAt, missingImports, type Surroundings, symbolAt } from "./assist";
import { parametersIn } from "./symbols";

const SHOP = `import math
from dataclasses import dataclass
from rates import Rate

LIMIT = 10

@dataclass
class Item:
    name: str
    price: float

class Cart(Rate):
    """What a customer has picked."""
    def __init__(self, owner: str):
        self.owner = owner
        self.items = []
    def first(self) -> "Item":
        return self.items[0]

def order_total(cart: Cart | None, coupon="", *extras):
    """The sum, less any coupon."""
    subtotal = 0
    for item in cart.items:
        subtotal += item.weight
    return subtotal
`;
const RATES = "class Rate:\n    def tax(self, amount): ...\n";

const fileOf = (path: string, text: string) => ({ path, module: parse(text) });

/** `|` marks the cursor. A text that starts with `+` is typed at the end of the source, and any other is a test file. */
function at(marked: string): [Surroundings, number] {
  const whole = marked.startsWith("+") ? SHOP + marked.slice(1) : marked;
  const [offset, text] = [whole.lastIndexOf("|"), whole.replace(/\|(?![\s\S]*\|)/, "")];
  const files = { shop: fileOf("shop.py", SHOP), rates: fileOf("rates.py", RATES) };
  const findModule = (name: string) => files[name];
  if (marked.startsWith("+")) return [{ file: fileOf("shop.py", text), findModule }, offset];
  const parameters = parametersIn(files.shop, files.shop.module.functions.at(-1).node);
  return [
    {
      file: fileOf("test_shop.py", text),
      findModule,
      subject: { file: files.shop, module: "shop", parameters },
    },
    offset,
  ];
}

const offered = (marked: string) => completionsAt(...at(marked)).map(({ name }) => name);

describe("completion", () => {
  test.each([
    ["+    sub|", ["subtotal"]],
    ["+    x = cou|", ["coupon"]],
    ["+    if LIM|", ["LIMIT"]],
    ["+    total|", ["order_total"]],
    ["+    cart.|", ["first", "owner", "items", "tax"]],
    ["+    cart.items.app|", ["append"]],
    ["+    cart.first().|", ["name", "price"]],
    ["+    cart.first().name.up|", ["upper"]],
    ["+    coupon.st|", ["startswith", "strip"]],
    ["+    item.|", ["weight"]],
    ["+sub|", []],
    ["+def other():\n    sub|", []],
    ["+    # sub|", []],
    ['+    print("sub|', []],
    ['+    print("a sub|")', []],
    ["+    1.|", []],
    ["+import re|", []],
    ["+def ord|", []],
    ["+    for sub|", []],
    ["def test_a():\n    order_total(cou|", ["coupon="]],
    ["def test_a():\n    Cart(ow|)", ["owner="]],
    ["def test_a():\n    Item('a', pri|)", ["price=", "print"]],
    ["def test_a():\n    cart = Cart('a')\n    assert cart.f|", ["first"]],
    ["import shop\ndef test_a():\n    shop.or|", ["order_total"]],
    ["import pytest\n@pytest.mark.pa|", ["parametrize"]],
    ["def test_a():\n    with pytest.raises(KeyError) as caught:\n        pass\n    caught.v|", ["value"]],
    ["def test_a(tmp|", ["tmp_path"]],
    ["def test_a(cou|", ["coupon"]],
    ["def test_a(capsys):\n    capsys.readouterr().o|", ["out"]],
    ["a = b\nb = a\na.|", []],
  ])("%j", (marked, names) => expect(offered(marked)).toEqual(names));

  test("a name that a test has not imported brings its import", () => {
    const imports = (marked: string) => completionsAt(...at(marked)).map(({ needsImport }) => needsImport);
    expect(imports("def test_a():\n    order|")).toEqual(["from shop import order_total"]);
    expect(imports("from shop import order_total\ndef test_a():\n    order|")).toEqual([undefined]);
    expect(imports("def test_a():\n    pytest.appr|")).toEqual(["import pytest"]);
  });

  test("no place in a half-typed file throws", () => {
    for (let end = 0; end < SHOP.length; end += 3) {
      const [around, offset] = at(`${SHOP.slice(0, end)}|`);
      expect(() => [completionsAt(around, offset), symbolAt(around, offset - 1)]).not.toThrow();
    }
  });
});

test.each([
  [
    "from shop import order_total as total\nto|tal(None)",
    'def order_total(cart: Cart | None, coupon="", *extras)',
    "shop.py",
  ],
  ["from shop import Cart\nCart('a').ta|x(1)", "def tax(self, amount)", "rates.py"],
  ["from shop import Cart\nCart(own|er='a')", "owner: str", "shop.py"],
  ["+    return LI|MIT", "LIMIT = 10", "shop.py"],
  ["import pytest\npytest.app|rox(1)", "approx(expected, rel=None, abs=None, nan_ok=False)", undefined],
])("the name at %j", (marked, signature, path) => {
  const symbol = symbolAt(...at(marked));
  expect([symbol?.signature, symbol?.place?.path]).toEqual([signature, path]);
});

test.each([
  [
    "def test_a():\n    with pytest.raises(E):\n        order_total(Cart('a'))",
    ["from shop import Cart", "from shop import order_total", "import pytest"],
  ],
  ["from shop import *\ndef test_a():\n    order_total()", []],
  ["def test_a(order_total):\n    order_total()", []],
  ["def test_a():\n    from other import Cart\n    Cart(LIMIT=1).order_total", []],
  ["def test_a():\n    math.pi, [Item for Item in []], (lambda Cart: Cart)", []],
  ["def test_a(:\n    order_total()", []],
])("the imports that %j lacks", (text, imports) =>
  expect(missingImports(at(`${text}|`)[0])).toEqual(imports),
);
