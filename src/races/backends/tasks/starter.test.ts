import { expect, test } from "vitest";
import { parse, sandbox } from "../../../../test/core";
import { checkNet } from "../../../nets/check";
import { parseNet } from "../../../nets/text/parse";
import { readApiModel } from "../../scenarios/model";
import { searchRaces } from "../../search/search";
import { pythonExecutor } from "./python";
import { closestClass, startingAdapter } from "./starter";

const NET = `place new = 1
place count: int
place limit: int

transition set_up
  api call set_up(most)
  with most in [1, 2]
  input new
  output count: 0
  output limit: most

transition add
  api call add returns after else raises OverflowError
  with after = n + 1
  guard n < most
  read limit: most
  input count: n
  output count: after

transition clear
  input count: n
  output count: 0

transition count_seen
  api observe count returns n
  read count: n

transition left
  api observe left returns room
  with room = most - n
  read count: n
  read limit: most
`;

const COUNTER = `class Helper:
    def clear(self): ...


class Counter:
    def __init__(self, limit: int, *labels, verbose=False):
        self.limit, self.count = limit, 0

    async def add(self):
        if self.count == self.limit:
            raise OverflowError
        self.count += 1
        return self.count

    def clear(self):
        self.count = 0

    @property
    def left(self):
        return self.limit - self.count
`;

async function verdictsOn(text: string) {
  const model = readApiModel(checkNet(parseNet(NET).net).checked);
  const adapter = startingAdapter(model, "counter", closestClass(model, parse(text)));
  const executor = pythonExecutor(sandbox, model, { adapter, files: [{ path: "counter.py", text }] });
  const { verdicts } = await searchRaces(model, executor, { seconds: 60, maxRuns: 60 });
  return { adapter, ...verdicts };
}

test("the starting adapter runs as it is, on methods, attributes and properties", async () => {
  expect(await verdictsOn(COUNTER)).toMatchObject({ pass: 60, semanticFailure: 0, concretizationError: 0 });
});

test("the starting adapter awaits a reader that is async", async () => {
  const { adapter, pass } = await verdictsOn(COUNTER.replace("@property\n    def left", "async def left"));
  expect(adapter).toContain("async def left(self):\n        return await self.api.left()");
  expect(pass).toBe(60);
});

test.each([
  ["a method of another name", COUNTER.replace("def add", "def increase"), "Counter defines no add"],
  ["an argument that the net lacks", COUNTER.replace("limit: int", "limit, step"), "Give a value for step"],
])("%s is marked in the adapter, and is never the subject's fault", async (_, text, remark) => {
  const { adapter, semanticFailure, concretizationError } = await verdictsOn(text);
  expect(adapter).toContain(remark);
  expect(semanticFailure).toBe(0);
  expect(concretizationError).toBeGreaterThan(0);
});
