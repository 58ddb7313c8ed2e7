import { expect, it } from "vitest";
import { parse } from "../../test/core";
import { selectContext } from "./context";

const SOURCE = `import math
LIMIT = 3
def unused(): pass
class Base: pass
class Account(Base):
    kind = "plain"
    def withdraw(self, amount):
        def inner(): return self.check(rounded(amount))
        return inner()
    def __init__(self): self.balance = 0
    def check(self, amount): return amount < LIMIT
    def close(self): pass
def rounded(amount): return math.floor(amount)
if __name__ == "__main__":
    account = Account()
`;

function contextOf(name: string): string[] {
  const module = parse(SOURCE);
  const focal = module.functions.find((each) => each.name === name);
  if (!focal) throw new Error(`No function ${name}`);
  return selectContext(module, focal).map(({ part, line, endLine }) => `${part}: ${line}-${endLine}`);
}

it("selects the five parts in order, and nothing that the function does not use", () => {
  expect(contextOf("Account.withdraw")).toEqual([
    "imports and globals: 1-1",
    "imports and globals: 2-2",
    "definitions it uses: 4-4",
    "definitions it uses: 13-13",
    "its class: 5-5",
    "its class: 6-6",
    "its class: 10-10",
    "methods it calls: 11-11",
    "focal function: 7-9",
  ]);
});

it("shows a nested function by the one around it", () => {
  expect(contextOf("Account.withdraw.inner")).toEqual(contextOf("Account.withdraw"));
});

it("gives a plain function no class", () => {
  expect(contextOf("rounded")).toEqual([
    "imports and globals: 1-1",
    "imports and globals: 2-2",
    "focal function: 13-13",
  ]);
});
