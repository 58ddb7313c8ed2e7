import { describe, expect, it } from "vitest";
import { analysisOf, fixture, runOn, sandbox } from "../../../test/core";
import { SAVED, SAVED_PYTHON } from "../../../test/forms";
import { readNetFile } from "../../nets/file";
import { writePnml } from "../../nets/pnml/write";
import { analyseEdges } from "../../paths/analysis";
import { describePath } from "../../paths/path";
import { requireValid } from "../../paths/run/validity";
import { readSource } from "../../project/text-file";
import { tidySource } from "../../project/tidy/tidy";
import { readDropped } from "../intake";
import { readHandIns } from "./hand-ins";

// Every reader of files, on every form in which a file comes. The page and the command share these readers.

const SOURCE = 'def greet(name):\n    if name == "Zoé":\n        return "é"\n    return name\n';
const TESTS = 'from subject import greet\n\n\ndef test_one():\n    assert greet("Zoé") == "\\xe9"\n';
const NET =
  "place ready: int = 1, 2\nplace done\n\ntransition work\n  guard n > 1\n  input ready: n\n  output done\n";

/** Most forms are read as the very same text. */
const runs = new Map<string, ReturnType<typeof runOn>>();
function runOnce(source: string, tests: string): ReturnType<typeof runOn> {
  const run = runs.get(source + tests) ?? runOn(source, tests);
  runs.set(source + tests, run);
  return run;
}

const cases = (forms: typeof SAVED) => Object.entries(forms);

describe.each(cases(SAVED_PYTHON))("Python with %s", (_, save) => {
  const source = readSource({ path: "subject.py", bytes: save(SOURCE) });

  it("has the same paths", () => {
    expect(analysisOf(source).paths.map(describePath)).toEqual(analysisOf(SOURCE).paths.map(describePath));
  });

  it("is run, traced and covered alike, as a source and as a hand-in", async () => {
    const [handIn] = await readHandIns([{ path: "test_subject.py", bytes: save(TESTS) }]);
    const { tests, coverage } = await runOnce(
      source,
      handIn && "files" in handIn ? handIn.files[0].text : "",
    );
    const line = analysisOf(source).focal.line;
    expect(tests).toMatchObject([
      {
        outcome: "passed",
        traces: [{ function: line, signals: [expect.stringMatching(`^${line + 1}:.*true`)] }],
      },
    ]);
    expect(coverage.functions[line]).toEqual({
      lines: { covered: 2, total: 3 },
      branches: { covered: 1, total: 2 },
    });
  });
});

describe.each(cases(SAVED))("a file with %s", (_, save) => {
  it("is the same edge list", () => {
    const edges = "1 2\n  2 3\n  2 2\n";
    const read = (bytes: Uint8Array) => {
      const { graph, paths } = analyseEdges(readSource({ path: "a.edges", bytes }), "prime");
      return [graph.names, paths];
    };
    expect(read(save(edges))).toEqual(read(Buffer.from(edges)));
  });

  it("is the same net, as text and as PNML", () => {
    const read = (bytes: Uint8Array) => {
      const { net, notes } = readNetFile("net.txt", bytes);
      return [writePnml(net.source).text, notes];
    };
    const plain = "place ready = 2\ntransition work\n  input ready\n";
    const pnml = writePnml(readNetFile("a.net", Buffer.from(plain)).net.source).text;
    const finite = NET.replace("int", "range(3)");
    for (const text of [finite, pnml]) expect(read(save(text))).toEqual(read(Buffer.from(text)));
  });

  it("is the same workspace, grading file and hand-in", async () => {
    const workspace = fixture("version-1/fees.pathwise.json");
    const drop = (bytes: Uint8Array) => readDropped([{ path: "homework.txt", bytes }]);
    expect(await drop(save(workspace))).toEqual({
      ...(await drop(Buffer.from(workspace))),
      kind: "workspace",
    });
    for (const name of ["grading.pathwise.json", "hand-in.txt"]) {
      const text = `${fixture(`version-1/${name}`).trim()}\n`;
      const [clean] = await readHandIns([{ path: name, bytes: Buffer.from(text) }]);
      expect(clean).toHaveProperty("exercise");
      expect(await readHandIns([{ path: name, bytes: save(text) }])).toEqual([clean]);
    }
  });
});

it.each(["from,to\n1,2\n2,3", "sep=;\nSource;Target\n1;2\n2;3", "1 –> 2\n2 => 3", "“1” “2”\n2\u00A03"])(
  "reads the edge list %j",
  (text) => {
    expect(analyseEdges(text, "edge").graph.names).toEqual(["1", "2", "3"]);
  },
);

it.each([
  ["place “a b”", /Line 1.*curly quotes/],
  ["\nplace a: str = “b”", /Line 2.*curly quotes/],
  ["place a = 2 – 1", /Line 1.*dash/],
  ["<pnml>\n<net id=“a”/></pnml>", /Line 2.*curly quotes/],
])("names what is wrong with the net %j", (text, message) => {
  expect(() => readNetFile("a", Buffer.from(text))).toThrow(message);
});

it.each([
  ["return “a”", /line 2: .*curly quotes/],
  ["return ‘a’", /line 2: .*curly quotes/],
  ["return x – 1", /line 2: .*dash/],
  ["return x ≤ 1", /line 2: .*<=/],
  ["return（x）", /line 2: .*full-width/],
  ["if x &lt; 1: pass", /line 2: .*HTML/],
  ['print "a"', /line 2: .*Python 2/],
  ['raise ValueError, "a"', /line 2: .*Python 2/],
  ["return x <> 1", /line 2: .*Python 2/],
  ["return `x`", /line 2: .*Python 2/],
  ["return 0777 + 10L", /line 2: .*Python 2/],
  ["x = 1\n\treturn x", /line 3: .*tabs/],
  ["pass\n%matplotlib inline", /line 3: .*notebook/],
  ["pass\n<<<<<<< HEAD", /line 3: .*merge conflict/],
  ["return x +  # “so” – no", /line 2: invalid syntax$/],
])("says what is wrong with %j", async (body, message) => {
  await expect(requireValid(sandbox, "a.py", tidySource(`def f(x):\n    ${body}\n`))).rejects.toThrow(
    message,
  );
});

it.each([
  ["1 def f(x):\n2     return x\n", /line 1: .*numbered/],
  [" 9  def f(x):\n10      return x\n", /line 1: .*numbered/],
  ["+def f(x):\n+    return x\n", /line 1: .*diff/],
  ["{\\rtf1\\ansi def f(x):\\par}", /line 1: .*rich text/],
])("says what is wrong with the whole of %j", async (text, message) => {
  await expect(requireValid(sandbox, "a.py", tidySource(text))).rejects.toThrow(message);
});

it("says that code is too deep, be it for compiling or for tracing", async () => {
  const sumOf = (terms: number): string => `def f(x):\n    return x${" + x".repeat(terms)}\n`;
  const tests = "from subject import f\ndef test_f():\n    f(1)\n";
  expect((await runOn(sumOf(600), tests)).tests[0]?.traces).toHaveLength(1);
  await expect(runOn(sumOf(20_000), tests)).rejects.toThrow(/nested too deeply/);
  await expect(requireValid(sandbox, "a.py", sumOf(50_000))).rejects.toThrow(/a\.py.*nested too deeply/);
});
