import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { toText } from "../../cli/net-report";
import { readNetFile } from "../file";
import { explore } from "../search/search";
import { printNet } from "../text/print";
import { writePnml } from "./write";
import { child, parseXml, textOf, type Xml } from "./xml";

const fixture = (name: string) => readFileSync(`fixtures/${name}`, "utf8");
const open = (text: string) => readNetFile("a", Buffer.from(text));
const throughText = (pnml: string, edit = (text: string) => text) =>
  writePnml(open(edit(printNet(open(pnml).net.source))).net.source).text;

/** What a process-mining tool takes from a file, read without Pathwise's own reader of nets. */
function asMined(pnml: string) {
  const [net] = parseXml(pnml).children;
  const all = (tag: string) => child(net, "page").children.filter((each) => each.tag === tag);
  const byId = (tag: string, read: (xml: Xml) => unknown) =>
    Object.fromEntries(all(tag).map((xml) => [xml.attributes.get("id"), read(xml)]));
  const nameOf = (xml: Xml) => child(child(xml, "name"), "text")?.text ?? xml.attributes.get("id");
  return {
    id: net.attributes.get("id"),
    places: byId("place", (xml) => [nameOf(xml), textOf(child(xml, "initialmarking"))]),
    transitions: byId("transition", (xml) => [
      nameOf(xml),
      child(xml, "toolspecific")?.attributes.get("activity"),
    ]),
    arcs: byId("arc", (xml) => [
      xml.attributes.get("source"),
      xml.attributes.get("target"),
      textOf(child(xml, "inscription")),
    ]),
    finals: child(net, "finalmarkings")?.children.map(({ children }) =>
      children.flatMap((xml) => (textOf(xml) === "0" ? [] : `${xml.attributes.get("idref")}=${textOf(xml)}`)),
    ),
  };
}

describe("a net from process mining", () => {
  const CLAIMS = fixture("claims.pnml");

  test("keeps its ids, labels, silent transitions and final markings", () => {
    expect(open(CLAIMS).notes).toEqual([]);
    expect(asMined(throughText(CLAIMS))).toEqual(asMined(CLAIMS));
    expect(asMined(CLAIMS).finals).toEqual([["n4=2"], ["n5=1"]]);
  });

  test("keeps them when its text is edited, and a new node takes no id that is in use", () => {
    const edited = asMined(
      throughText(CLAIMS, (text) => `place n1 = 3\n${text.replaceAll('"end (1)"', "charged")}`),
    );
    const { places, transitions, finals } = asMined(CLAIMS);
    expect(edited).toMatchObject({ transitions, finals, places: { ...places, n1_2: ["n1", "3"] } });
  });

  test.each([
    ["none", "", undefined],
    [
      "an empty one",
      '<finalmarkings><marking><place idref="n1"><text>0</text></place></marking></finalmarkings>',
      [[]],
    ],
  ])("keeps it if its final marking is %s", (_, finals, expected) => {
    const pnml = CLAIMS.replace(/<finalmarkings>.*<\/finalmarkings>/s, finals);
    expect(asMined(throughText(pnml)).finals).toEqual(expected);
  });

  test("is not said to be stuck where it is meant to end", () => {
    const { net } = open(CLAIMS.replace('idref="n5"', 'idref="n3"'));
    const text = toText(net, explore(net, {}));
    expect(text).toMatch(/The final marking, after .*\n {2}end \(1\): 2/);
    expect(text).toMatch(/Deadlock after .*\n {2}end \(2\)/);
  });

  test("a final marking fills a capacity's second place", () => {
    const { text } = writePnml(open("place p\ncapacity 3\nfinal 1").net.source);
    expect(asMined(text).finals).toEqual([["p=1", "p_free_=2"]]);
  });

  test.each([
    ["place p\nfinal many", "Line 2, column 7: Expected a number of tokens"],
    ["place p: bool\nfinal 1", "Only a plain place"],
    ["place p\nsilent", "must follow a transition"],
    ["transition t\nid a\nid b", "only one id line"],
    ["label a", "must follow a place or a transition"],
  ])("%j is a mistake", (text, message) => {
    expect(() => open(text)).toThrow(message);
  });
});

describe("TAPAAL's own files", () => {
  const figures = (text: string) => {
    const { states, edges, dead } = explore(open(text).net, {});
    expect(explore(open(throughText(text)).net, {})).toMatchObject({ states, edges, dead });
    return [states, edges, dead];
  };
  const COMPONENTS = fixture("components.tapn");
  const DOTS = fixture("dot_token.tapn");

  test("a dot may be written as an operator, whether or not its sort is declared", () => {
    expect(figures(DOTS)).toEqual([3, 2, 1]);
    expect(figures(DOTS.replace(/<declaration>.*<\/declaration>/s, ""))).toEqual([3, 2, 1]);
  });

  test("the weights of a net without colours are its attributes", () => {
    const plain = DOTS.replace('name="Roll"', '$& initialMarking="2"')
      .replace('weight="1"', 'weight="2"')
      .replace("</pnml>", '<feature isColored="false"/>$&');
    expect(figures(plain)).toEqual([2, 1, 1]);
  });

  test("components are joined by their shared places, whose tokens count once", () => {
    expect(figures(COMPONENTS)).toEqual([2, 2, 0]);
    expect(open(COMPONENTS).notes).toEqual([]);
    expect(figures(COMPONENTS.replace('"Plates" initialMarking="1"', '"Plates" initialMarking="2"'))).toEqual(
      [3, 4, 0],
    );
  });

  test("one that is not active is left out", () => {
    const text = COMPONENTS.replace('active="true" id="Cook"', 'active="false" id="Cook"');
    expect(figures(text)).toEqual([1, 0, 1]);
    expect(open(text).notes).toEqual([expect.stringContaining("not active are left out: Cook")]);
  });

  test("nodes of one name are apart unless they are shared", () => {
    const apart = COMPONENTS.replaceAll(/<shared-place.*/g, "").replaceAll("serve", "cook");
    expect(open(apart).net.source.transitions.map(({ name }) => name)).toEqual(["Cook.cook", "Waiter.cook"]);
    expect(figures(apart)).toEqual([2, 1, 1]);
    // Both halves must be enabled, and the waiter's hatch is empty.
    expect(figures(apart.replace("<net ", '<shared-transition name="cook"/>$&'))).toEqual([1, 0, 1]);
  });
});
