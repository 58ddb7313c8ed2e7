import type { Net, Point } from "../../../nets/net";
import type { Scene } from "../drawing/figures";
import { grown, lengthOf, snap } from "../drawing/geometry";
import { figurePlansOf, fullSceneOf, isCrowded } from "../drawing/net-scene";
import { Obstacles } from "../drawing/obstacles";
import { hasClashingLabels } from "../drawing/scene";
import { arranged, nodesOf, withBends, withPoints, withPositions } from "./positions";

const SCALES = [1, 1.2, 1.4, 1.7, 2, 2.5, 3, 4];

/** The indices of the nodes that lie on an earlier one. */
function covering(net: Net): Set<number> {
  const [nodes, obstacles, found] = [nodesOf(net), new Obstacles(), new Set<number>()];
  figurePlansOf(net).forEach(({ figure }, index) => {
    if (!nodes[index]?.position) return;
    if (obstacles.areaUnder(grown(figure, 22)) > 0) found.add(index);
    else obstacles.addBox(figure);
  });
  return found;
}

/** Some tools list an arc's bends from its far end. */
function inOrder(bends: Point[], [from, to]: (Point | undefined)[]): Point[] {
  if (!from || !to) return [];
  const reversed = bends.toReversed();
  return lengthOf([from, ...reversed, to]) < lengthOf([from, ...bends, to]) ? reversed : bends;
}

/** Other tools draw smaller nodes, so their coordinates are stretched until ours fit. Useless ones are dropped. */
export function spreadOut(net: Net): Net {
  const count = nodesOf(net).length;
  for (const scale of SCALES)
    for (const stretch of [1, 1.4]) {
      const larger = withPoints(net, ({ x, y }) => snap({ x: x * scale * stretch, y: y * scale }));
      const left = covering(larger);
      if (left.size > count / 25) continue;
      const parted = withPositions(larger, ({ position }, index) => (left.has(index) ? undefined : position));
      const places = new Map(larger.places.map(({ name, position }) => [name, position]));
      return withBends(parted, ({ kind, place, bends = [] }, { position }) => {
        const ends = [places.get(place), position];
        return inOrder(bends, kind === "output" ? ends.toReversed() : ends);
      });
    }
  return arranged(net, { positions: [], bends: [] });
}

/** For paper, which has no pointer: the nodes move apart until all the inscriptions have room. */
export function roomySceneOf(net: Net): Scene {
  let scene = fullSceneOf(net);
  for (const scale of [...SCALES.slice(2), 5, 6]) {
    if (!isCrowded(net) || !hasClashingLabels(scene)) break;
    scene = fullSceneOf(withPoints(net, ({ x, y }) => ({ x: x * scale, y: y * scale })));
  }
  return scene;
}
