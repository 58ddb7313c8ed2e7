import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { TEXTBOOK_NETS } from "../../../examples/nets";
import type { Net } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { arrange } from "../layout/layered";
import { layoutGraphOf } from "../layout/net-graph";
import { arranged, filledIn, nodesOf, withPositions } from "../layout/positions";
import { spreadOut } from "../layout/spreading";
import { crosses, distance, segmentsOf } from "./geometry";
import { sceneOf } from "./net-scene";
import { overlaps } from "./scene.fixture";
import { pictureOf } from "./svg";
import { tokensAtRest } from "./tokens";

describe.each(TEXTBOOK_NETS)("$title", ({ load }) => {
  const example = async (): Promise<Net> => parseNet((await load()).nets.documents[0].text).net;

  test("is spread out from cramped or useless coordinates", async () => {
    const net = await example();
    for (const scale of [0.4, 0]) {
      const cramped = withPositions(net, ({ position }) => ({
        x: position.x * scale,
        y: position.y * scale,
      }));
      const scene = sceneOf(filledIn(spreadOut(cramped)));
      expect(overlaps({ ...scene, texts: [] })).toEqual([]);
    }
  });
});

test("a node typed without a position moves no other", () => {
  const { net } = parseNet(
    "place a\nplace b\ntransition t\n  input a\n  output b\nlayout\n  a at (0, 0)\n  b at (300, 0)\n",
  );
  expect(nodesOf(filledIn(net)).map(({ position }) => position.x)).toEqual([0, 300, 150]);
});

test.each([40, 600])("a chain of %i transitions is laid out in rows", (length) => {
  const links = Array.from(
    { length },
    (_, n) => `place p${n + 1}\ntransition t${n}\n  input p${n}\n  output p${n + 1}\n`,
  );
  const { net } = parseNet(`place p0 = 1\n${links.join("")}`);
  const scene = sceneOf(arranged(net, arrange(layoutGraphOf(net))));
  expect(scene.bounds.width / scene.bounds.height).toBeLessThan(2);
  expect(overlaps(scene)).toEqual([]);
});

test("coordinates of any size are drawn", () => {
  const far = "9".repeat(30);
  const { net } = parseNet(
    `place a\nplace b\ntransition t\n  input a\n  output b\nlayout\n  a at (${far}, ${far})\n`,
  );
  expect(net.places[0].position.x).toBe(1e30);
  expect(overlaps(sceneOf(filledIn(net)))).toEqual([]);
});

test("no arc ends in a stretch too short to have a direction", () => {
  for (let x = 40; x < 140; x++) {
    const { net } = parseNet(
      `place a\ntransition t\n  input a\nlayout\n  a at (0, 0)\n  t at (300, 0)\n  t input a via (${x}, 30)\n`,
    );
    const [{ line }] = sceneOf(net).arrows.values();
    expect(distance(line[0], line[1])).toBeGreaterThan(2);
  }
});

test("bends that a file lists backwards are turned round", () => {
  const { net } = parseNet(
    "place a\ntransition t\n  input a\nlayout\n  a at (0, 0)\n  t at (300, 0)\n  t input a via (300, 90) (0, 90)\n",
  );
  expect(spreadOut(net).transitions[0].arcs[0].bends.map(({ x }) => x)).toEqual([0, 300]);
});

test("an arc goes round a node that is in its way", () => {
  const { net } = parseNet(
    "place a\nplace b\ntransition t\n  input a\nlayout\n  a at (0, 0)\n  b at (150, 0)\n  t at (300, 0)\n",
  );
  const { arrows, figures } = sceneOf(net);
  const [[{ line }], [, obstacle]] = [arrows.values(), figures.values()];
  expect(segmentsOf(line).some(([a, b]) => crosses(obstacle, a, b))).toBe(false);
});

test("values that do not fit into a place are counted", () => {
  const tokens = Array.from({ length: 30 }, (_, value) => ({ text: String(value), count: 1 }));
  const { texts } = tokensAtRest({ x: 0, y: 0, width: 96, height: 52, radius: 26 }, tokens);
  expect(texts.map(({ text }) => text)).toEqual(["0", "1", "2", "3", "4", "5", "+24"]);
});

test("the picture is well-formed XML whatever the names are", () => {
  const { net } = parseNet('place "<a> & \\"b\\""\n');
  const texts = [];
  const parser = new SaxesParser();
  parser.on("text", (text) => texts.push(text));
  parser.write(pictureOf(sceneOf(net), { chips: [], texts: [] }, "]]>\u0001").svg).close();
  expect(texts).toContain('<a> & "b"');
});
