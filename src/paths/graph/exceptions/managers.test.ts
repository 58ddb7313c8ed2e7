import { expect, test } from "vitest";
import { analysisOf, parse, runOn } from "../../../../test/core";
import { CRITERIA } from "../../criteria/names";
import { describePath } from "../../path";
import { judge, statusOf } from "../../run/verdicts";
import { toDot } from "../text";

const MANAGERS = `
class Quiet:
    def __exit__(self, kind, *rest): return kind is KeyError
class Timer:
    def __exit__(self, *rest): return False
@contextmanager
def forgiving():
    try: yield
    except KeyError: pass
@contextmanager
def transaction():
    try: yield
    except KeyError:
        undo()
        raise
QUIET = Quiet()
`;

const using = (manager: string): string =>
  `def f(lock, n):\n    with ${manager}:\n        if n < 0:\n            raise KeyError\n    return n\n`;
const listed = (source: string): string => analysisOf(source, "f").paths.map(describePath).join("\n");

test.each(["lock", "lock.held()", "Timer()", "transaction()"])(
  "%s is not listed as swallowing",
  (manager) => {
    expect(listed(MANAGERS + using(manager))).not.toContain("swallowed");
  },
);

test.each(["Quiet()", "QUIET", "lock, forgiving()"])("%s is listed as swallowing", (manager) => {
  expect(listed(MANAGERS + using(manager))).toContain("KeyError is swallowed");
});

test("code that only a swallowed exception reaches keeps its path", () => {
  expect(listed("def f(m):\n    with m:\n        raise KeyError\n    return 1\n")).toContain("swallowed");
});

test.each(CRITERIA)("%s asks for nothing beyond a lock that swallows", (criterion) => {
  const source =
    "def f(lock, n):\n    try:\n        with lock:\n            assert n\n            return n\n    finally:\n        print(n)\n";
  const { graph, paths, requirements, complexity } = analysisOf(source, "f", { criterion });
  const swallowed = graph.nodes.find(({ note }) => note === "swallowed by lock");
  expect([...paths, ...requirements].flatMap(({ nodes }) => nodes)).not.toContain(swallowed.id);
  expect(toDot(graph, "f")).not.toContain("swallowed");
  expect(complexity).toBe(2);
});

test("a manager that does swallow gets a path of its own", async () => {
  const tests =
    "import contextlib, subject\ndef test_f():\n    subject.f(contextlib.suppress(KeyError), -1)\n";
  const verdicts = judge(analysisOf(using("lock")), await runOn(using("lock"), tests), parse(tests));
  const followed = verdicts.paths.filter((path) => statusOf(verdicts, path) === "followed");
  expect(verdicts.paths).toHaveLength(3);
  expect(followed.map(describePath)).toEqual([expect.stringContaining("KeyError is swallowed")]);
});

test("opening a path raises what `open` does", () => {
  const source =
    "import json\ndef f(path):\n    try:\n        with path.open() as file:\n            return json.load(file)\n    except json.JSONDecodeError:\n        return None\n";
  expect(listed(source)).not.toContain("path.open()");
});
