/** @module-tag slow */

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LESSONS } from "../../../examples/lessons";
import { NET_EXAMPLES } from "../../../examples/nets";
import { requireChecked } from "../../../nets/check";
import type { Net } from "../../../nets/net";
import { parseNet } from "../../../nets/text/parse";
import { Deriver } from "../../../races/scenarios/derive";
import { readApiModel } from "../../../races/scenarios/model";
import { arrange } from "../layout/layered";
import { excerptOf, layoutGraphOf, SCREEN, STRIP } from "../layout/net-graph";
import { arranged } from "../layout/positions";
import { roomySceneOf } from "../layout/spreading";
import type { Scene } from "./figures";
import { grown, isInside, type Size } from "./geometry";
import { sceneOf, terseSceneOf, transitionId } from "./net-scene";
import { STRAY } from "./scene";
import { clashes, overlaps, struckThrough } from "./scene.fixture";
import { spotlightOn } from "./spotlight";

/** Names are then 10 pixels high. */
const READABLE = 10 / 13;

const BUILT_IN = [
  ...(await Promise.all(NET_EXAMPLES.map(async ({ load }) => (await load()).nets.documents[0]))),
  ...(await Promise.all(LESSONS.map(({ load }) => load()))).flatMap(({ exercise }) =>
    exercise.tasks.flatMap(({ net }) => net ?? []),
  ),
].map(({ text }) => parseNet(text).net);

function zoomIn({ width, height }: Size, { bounds }: Scene): number {
  return Math.min(width / bounds.width, height / bounds.height);
}

/** Each transition's spotlight has all of its inscriptions, on tags that cover nothing that is lit. */
function expectSpotlights(net: Net, scene: Scene) {
  for (const { name, arcs, guard = "" } of net.transitions) {
    const { lit, tags } = spotlightOn(net, scene, transitionId(name), scene.bounds, 1.2);
    const shown = [
      ...[...scene.figures.values()].filter(({ id }) => lit.has(id)),
      ...scene.texts.filter(({ of, role }) => lit.has(of) && role === "name"),
    ];
    expect(clashes([...shown, ...tags])).toEqual([]);
    const written = tags
      .flatMap(({ texts }) => texts.map(({ text }) => text))
      .join("")
      .replaceAll(" ", "");
    for (const piece of [guard, ...arcs.map(({ kind, inscription = "" }) => kind + inscription)])
      expect(written).toContain(piece.replaceAll(" ", ""));
  }
}

describe.each(BUILT_IN)("$name", (net) => {
  const scene = sceneOf(net);

  test("can be read on a small laptop, with no label on a node or another label", () => {
    expect(scene.figures.size).toBeGreaterThan(4);
    expect(overlaps(scene)).toEqual([]);
    expect(zoomIn(SCREEN, scene)).toBeGreaterThan(READABLE);
    const frame = { ...grown(scene.bounds, STRAY), radius: 0 };
    expect(
      [...scene.arrows.values()].flatMap(({ line }) => line).filter((each) => !isInside(frame, each)),
    ).toEqual([]);
    if (scene.isTerse) expectSpotlights(net, scene);
    else expect(struckThrough(scene)).toEqual([]);
  });

  test("has no overlaps when it is laid out, or exported with all its inscriptions", () => {
    expect(overlaps(sceneOf(arranged(net, arrange(layoutGraphOf(net)))))).toEqual([]);
    const exported = roomySceneOf(net);
    expect(overlaps(exported)).toEqual([]);
    expect(exported.isTerse).toBe(false);
  });
});

test.each(BUILT_IN.filter((net) => sceneOf(net).isTerse))(
  "the scenarios of $name can be read in a strip",
  (net) => {
    const deriver = new Deriver(readApiModel(requireChecked(net)));
    for (const { steps } of Array.from({ length: 4 }, () => deriver.next())) {
      const names = steps.map(({ transition }) => transition);
      const part = excerptOf(net, names);
      const scene = terseSceneOf(part);
      expect(new Set(part.transitions.map(({ name }) => name))).toEqual(new Set(names));
      expect(overlaps(scene)).toEqual([]);
      expect(zoomIn(STRIP, scene)).toBeGreaterThan(READABLE);
    }
  },
);

test("any net of up to 30 transitions on shared places is laid out to be read", () => {
  const name = fc.stringMatching(/^[a-z]{3,9}(_[a-z]{3,9})?$/);
  const transition = fc.tuple(name, fc.uniqueArray(fc.nat(7), { minLength: 1, maxLength: 4 }));
  fc.assert(
    fc.property(
      fc.array(name, { minLength: 8, maxLength: 8 }),
      fc.array(transition, { minLength: 16, maxLength: 30 }),
      (places, transitions) => {
        const place = (index: number) => `${places[index]}${index}`;
        const lines = [
          ...places.map((_, index) => `place ${place(index)}: ${index % 2 ? "int" : "list[int]"}`),
          ...transitions.flatMap(([word, used], index) => [
            `transition ${word}${index + 10}`,
            ...used.flatMap((each) => [
              `  input ${place(each)}: x${each}`,
              `  output ${place(each)}: x${each} + x${each}`,
            ]),
          ]),
        ];
        const { net } = parseNet(lines.join("\n"));
        const laid = arranged(net, arrange(layoutGraphOf(net)));
        const scene = sceneOf(laid);
        expect(overlaps(scene)).toEqual([]);
        expect(zoomIn(SCREEN, scene)).toBeGreaterThan(READABLE);
        expectSpotlights(laid, terseSceneOf(laid));
      },
    ),
    { seed: 7, numRuns: 5 },
  );
});

test("a plain net whose layers would sprawl is packed instead", () => {
  const seats = Array.from({ length: 8 }, (_, seat) => {
    const [left, right] = [`fork${seat}`, `fork${(seat + 1) % 8}`];
    return `place thinking${seat} = 1\nplace hungry${seat}\nplace eating${seat}\nplace ${left} = 1
transition left${seat}\n  input thinking${seat}\n  input ${left}\n  output hungry${seat}
transition right${seat}\n  input hungry${seat}\n  input ${right}\n  output eating${seat}
transition done${seat}\n  input eating${seat}\n  output thinking${seat}\n  output ${left}\n  output ${right}`;
  });
  const { net } = parseNet(seats.join("\n"));
  const scene = sceneOf(arranged(net, arrange(layoutGraphOf(net))));
  expect(scene.figures.size).toBe(56);
  expect(overlaps(scene)).toEqual([]);
  expect(zoomIn(SCREEN, scene)).toBeGreaterThan(READABLE);
});
