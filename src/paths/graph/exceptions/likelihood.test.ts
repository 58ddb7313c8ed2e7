import { expect, test } from "vitest";
import { analysisOf, fixture, parse, runOn } from "../../../../test/core";
import { withStoredPaths } from "../../analysis";
import { CRITERIA } from "../../criteria/names";
import { describePath } from "../../path";
import { describeWalks } from "../../run/explain";
import { judge, statusOf } from "../../run/verdicts";
import { toDot } from "../text";

const SOURCE = fixture("handlers.py");

/** In the fixture, `# raises` follows each line that should be listed as raising, and names the handlers. */
function statedIn(text: string): string[] {
  return text.split("\n").flatMap((line) => {
    const [, code, names] = line.match(/^\s*(?:if )?(.*?):? {2}# raises (.*)/) ?? [];
    return names?.split(", ").map((name) => `${code} raises ${name}`) ?? [];
  });
}

test.each(parse(SOURCE).functions.map(({ name, node }) => [name, node.text]))(
  "%s lists the exceptions that it states, and reaches every node",
  (name, text) => {
    const { graph, paths } = analysisOf(SOURCE, name);
    const conditions = paths.flatMap((path) => path.conditions.map((condition) => condition.text));
    expect(new Set(conditions.filter((each) => each.includes(" raises ")))).toEqual(new Set(statedIn(text)));
    expect(new Set(paths.flatMap(({ nodes }) => nodes)).size).toBe(graph.nodes.length);
  },
);

test.each(CRITERIA)("%s asks for no unlikely edge", (criterion) => {
  for (const name of ["average_marks", "nested"]) {
    const { graph, paths, requirements } = analysisOf(SOURCE, name, { criterion });
    const asked = [...paths, ...requirements].flatMap(({ edges }) => edges);
    expect(graph.edges.some(({ unlikely }) => unlikely)).toBe(true);
    expect(asked.filter((id) => graph.edges[id].unlikely)).toEqual([]);
  }
});

test("the complexity is that of the graph as it is drawn", () => {
  const { graph, complexity, paths } = analysisOf(SOURCE, "average_marks", { criterion: "basis" });
  const exits = graph.nodes.filter(({ exit }) => exit).length;
  const arrows = toDot(graph, "f").match(/ -> /g).length;
  expect([complexity, paths.length, arrows - graph.nodes.length + exits + 1]).toEqual([7, 7, 7]);
});

test("nodes keep the numbers that exercises store", () => {
  const analysis = analysisOf(SOURCE, "average_marks");
  const [listed, unlikely] = ["path 0-1-2-3-4-6-7-8-9-2-12-13", "path 0-1-2-3-4-6-8-9-10-2-12-13"];
  expect(analysis.requirements.map(({ key }) => key)).toContain(listed);
  const { paths, requirements } = withStoredPaths(analysis, [listed, unlikely, "path 0-9", "route 1-2"]);
  expect(requirements.slice(analysis.paths.length).map(({ key }) => key)).toEqual([unlikely]);
  expect(describePath(paths.at(-1))).toContain("count += 1 raises KeyError");
});

test("a built-in exception is not listed as caught by an imported class", () => {
  const { paths } = analysisOf(SOURCE, "imported_handler");
  expect(paths.flatMap(({ conditions }) => conditions).filter(({ text }) => /caught as/.test(text))).toEqual(
    [],
  );
});

test("a call that does raise at an unlikely place gets a path of its own", async () => {
  const source =
    "def f(row, n):\n    try:\n        a = row['a']\n        n += 1\n    except KeyError:\n        return None\n    return a\n";
  const odd = "from subject import f\nclass Odd:\n    def __add__(self, other): raise KeyError\n";
  const tests = `${odd}def test_odd():\n    assert f({'a': 1}, Odd()) is None\n`;
  const analysis = analysisOf(source);
  const outcome = async (text: string) => {
    const verdicts = judge(analysis, await runOn(source, text), parse(text));
    const paths = verdicts.paths.map((path) => [statusOf(verdicts, path), path.substituteFor]);
    return [describeWalks(verdicts.tests[0]), verdicts.paths.at(-1).conditions[0].text, ...paths.slice(1)];
  };
  const added = ["followed path 3", "n += 1 raises KeyError"];
  expect(await outcome(tests)).toEqual([...added, ["missed", undefined], ["followed", 2]]);
  expect(await outcome(`${tests}def test_plain():\n    f({}, 1)\n`)).toEqual([
    ...added,
    ["followed", undefined],
    ["followed", undefined],
  ]);
});

// Tracing each assignment back through all the others would never end.
test("a name that is assigned hundreds of times in a try is read", () => {
  const text = `def f(a, b):\n    try:\n${"        a = a + b[0]\n".repeat(200)}    except IndexError:\n        return 0\n`;
  expect(analysisOf(text).paths).toHaveLength(2);
});
