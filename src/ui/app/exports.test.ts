import { Lexer } from "marked";
import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { analysisOf, parse, projectOf, sandbox } from "../../../test/core";
import { HOSTILE, HOSTILE_SOURCE } from "../../../test/hostile";
import { modelOf } from "../../../test/scenarios";
import { fileStem } from "../../base/file-paths";
import { escapeControls, escapeMarkdown } from "../../base/text/escapes";
import { builtInRace } from "../../examples/races";
import { readNetFile } from "../../nets/file";
import { emptyNet } from "../../nets/net";
import { writePnml } from "../../nets/pnml/write";
import { generateTests } from "../../paths/generate/generate";
import { rowsOf, toDot, toMermaid } from "../../paths/graph/text";
import { judge } from "../../paths/run/verdicts";
import { exportTest } from "../../races/backends/tasks/export";
import { buildScenario } from "../../races/scenarios/build";
import { evenly } from "../../races/scenarios/shape";
import { sceneOf } from "../nets/drawing/net-scene";
import { pictureOf } from "../nets/drawing/svg";
import { layOut } from "../paths/graph/layout";
import { drawSvg } from "../paths/graph/svg";

const analysis = analysisOf(HOSTILE_SOURCE);
const { graph } = analysis;
const TITLE = HOSTILE.join(" ");
const spaced = (text: string): string => text.replace(/\p{Cc}/gu, " ");

/** Throws unless the XML is well formed. */
function readXml(xml: string): { tags: string[]; texts: string[] } {
  const [parser, tags, texts] = [new SaxesParser(), new Set<string>(), [] as string[]];
  parser.on("opentag", ({ name }) => tags.add(name));
  parser.on("text", (text) => texts.push(text));
  parser.write(xml).close();
  return { tags: [...tags], texts };
}

it("a graph's SVG holds each label as text", async () => {
  const layout = await layOut(graph);
  const { tags, texts } = readXml(drawSvg(graph, layout, TITLE, { nodes: new Set(), edges: new Set() }).svg);
  expect(tags.sort()).toEqual(["defs", "marker", "path", "polygon", "rect", "svg", "text", "title"]);
  const rows = layout.shapes.flatMap(({ label }) => label.split("\n"));
  expect(texts).toEqual(expect.arrayContaining([TITLE, ...rows].map(spaced)));
});

it("a net's SVG and PNML hold each name as text", () => {
  const places = HOSTILE.map((name, index) => ({ name, position: { x: 300 * index, y: 0 } }));
  const net = { ...emptyNet(), name: TITLE, places };
  const { tags, texts } = readXml(pictureOf(sceneOf(net), { chips: [], texts: [] }, TITLE).svg);
  expect([tags.includes("script"), tags.includes("img"), texts]).toEqual([
    false,
    false,
    expect.arrayContaining([spaced(TITLE), "=1+1"]),
  ]);
  const read = readNetFile("a.pnml", Buffer.from(writePnml(net).text)).net;
  expect(read.places.map(({ name }) => name)).toEqual(HOSTILE.map((name) => spaced(name).trim()));
});

const labels = graph.nodes.map((node) =>
  spaced(`${node.id}: ${rowsOf(node).join("")}`).replace("\u202E", " "),
);

it("DOT has one quoted label for each node, and it reads back as the code", () => {
  const found = [
    ...toDot(graph, TITLE).matchAll(/^ {2}n\d+ \[label="((?:[^"\\]|\\["\\])*)"[^"]*("[\w,]+")?\];$/gm),
  ];
  expect(found.map(([, label = ""]) => label.replace(/\\(.)/g, "$1").replaceAll("&amp;", "&"))).toEqual(
    labels,
  );
});

it("Mermaid has no sign in a label that it would read as markup", () => {
  const found = [...toMermaid(graph).matchAll(/^ {2}n\d+[[({]+"(.*)"[\])}]+$/gm)].map(
    ([, label = ""]) => label,
  );
  expect(found.join("").replace(/#\d+;/g, "")).not.toMatch(/["#&<>`*$%\\]|fa:/);
  expect(found.map((label) => label.replace(/#(\d+);/g, (_, code) => String.fromCharCode(code)))).toEqual(
    labels,
  );
});

it("generated tests pass, keep the paths that they claim, and hold no control character", async () => {
  let text = "";
  const write = (changed: string): void => {
    text = changed;
  };
  const { run } = await generateTests({
    ...{
      sandbox,
      parse,
      module: analysis.module,
      analyses: [analysis],
      useSolver: true,
      seconds: 20,
      seed: 0,
    },
    project: projectOf({ "subject.py": HOSTILE_SOURCE }),
    tests: { path: "test_subject.py", read: () => text, write },
  });
  const { tests } = judge(analysis, run, parse(text));
  expect(tests.map(({ test, followed, stray }) => [test.outcome, followed, stray])).toEqual(
    analysis.paths.map(({ id }) => ["passed", [id], undefined]),
  );
  expect(text).toBe(escapeControls(text));
});

it("an exported race test has a scenario's title in its docstring, and nowhere else", async () => {
  const race = builtInRace("asyncio-event");
  const model = modelOf(race.netText);
  const exported = (title: string): string => {
    const scenario = buildScenario(model, { family: "legal", steps: [{ transition: "set" }], title });
    const run = {
      scenario,
      schedule: evenly([1], "idle"),
      trace: [],
      verdict: { kind: "pass", firings: [] },
    };
    return exportTest(model, race.binding, run);
  };
  const [hostile, plain] = [exported(`${TITLE}\n"""\nimport os\0\r\\`), exported("Plain")];
  const afterDocstring = (text: string): string => text.slice(parse(text).root.firstChild?.endIndex);
  expect((await sandbox.request("check", { text: hostile })).problem).toBeNull();
  expect(afterDocstring(hostile)).toBe(afterDocstring(plain));
});

it("a hover's Markdown has only text in it", () => {
  const [paragraph, ...rest] = Lexer.lex(escapeMarkdown(`${TITLE}\n\n    code https://a.example`));
  expect([new Set(paragraph.tokens.map(({ type }) => type)), rest]).toEqual([
    new Set(["text", "escape"]),
    [],
  ]);
});

it("a name from a user is safe as a file's", () => {
  for (const name of [...HOSTILE, "../a", "C:\\a", ".", "a".repeat(999)])
    expect(fileStem(name)).toMatch(/^[\p{L}\p{N}][\p{L}\p{N}-]{0,59}$/u);
});

it("escaped controls leave JSON's value as it was", () => {
  const printed = escapeControls(JSON.stringify(HOSTILE));
  expect([JSON.parse(printed), /[\p{Cc}\u202E]/u.test(printed)]).toEqual([HOSTILE, false]);
});
