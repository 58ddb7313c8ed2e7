import { groupBy } from "../../../base/collections";
import type { Point } from "../../../nets/net";
import { ARC_KINDS, type Net, type Place, type Transition } from "../../../nets/net";
import type { Figure, Scene } from "./figures";
import { type Box, boundsOf, grown, ORIGIN, overlap, type Size } from "./geometry";
import { blockSize, stacked, type Text, type TextRow, wrapped } from "./labels";
import { detailsOfPlace, detailsOfTransition, placeId, transitionId } from "./net-scene";
import { Obstacles } from "./obstacles";

// A terse scene has no inscriptions. The spotlight gives those of one node, on tags that may cover the rest.

/** Its texts lie about the origin, and are to be enlarged by the spotlight's scale. */
interface Tag extends Box {
  of: Figure;
  texts: Text[];
}

export interface Spotlight {
  /** The ids of the node, its arcs and its neighbours. */
  lit: Set<string>;
  /** The texts of what is lit. */
  names: Text[];
  tags: Tag[];
  scale: number;
}

const ROW_LENGTH = 34;
const PADDING = { x: 7, y: 4 };
const GAPS = [5, 20, 45, 80, 130, 200, 300];
const SHIFTS = [0, -0.5, 0.5, -1, 1];

function rowsOf(lines: (string | undefined)[], role: TextRow["role"]): TextRow[] {
  return lines.flatMap((line) => wrapped(line ?? "", role, ROW_LENGTH));
}

function notesOnPlace(place: Place): [string, TextRow[]][] {
  return [[placeId(place.name), rowsOf(detailsOfPlace(place), "detail")]];
}

/** Each inscription goes to its place, since an arc between neighbours is too short to carry it. */
function notesOnTransition(transition: Transition): [string, TextRow[]][] {
  const { name, arcs } = transition;
  const places = [...groupBy(arcs, ({ place }) => place)].map(([place, parallel]): [string, TextRow[]] => {
    const ordered = ARC_KINDS.flatMap((kind) => parallel.filter((arc) => arc.kind === kind));
    const lines = ordered.map(({ kind, inscription = "" }) => `${kind} ${inscription}`);
    return [placeId(place), rowsOf(lines, "inscription")];
  });
  return [...places, [transitionId(name), rowsOf(detailsOfTransition(transition), "detail")]];
}

function tagSpotsAbout(home: Box, { width, height }: Size): Point[] {
  const [across, down] = [(home.width + width) / 2, (home.height + height) / 2];
  return GAPS.flatMap((gap) =>
    SHIFTS.flatMap((shift) =>
      [-1, 1].flatMap((side) => [
        { x: home.x + shift * across, y: home.y + side * (down + gap) },
        { x: home.x + side * (across + gap), y: home.y + shift * down },
      ]),
    ),
  );
}

/** Tags stay `within` that part of the scene if they can. */
export function spotlightOn(
  net: Net,
  scene: Scene,
  id: string,
  within: Box,
  scale = 1,
): Spotlight | undefined {
  const place = net.places.find(({ name }) => placeId(name) === id);
  const transition = net.transitions.find(({ name }) => transitionId(name) === id);
  const notes = place ? notesOnPlace(place) : transition && notesOnTransition(transition);
  if (!notes) return undefined;
  const arrows = [...scene.arrows.values()].filter(({ from, to }) => from.id === id || to.id === id);
  const lit = new Set([id, ...arrows.flatMap((arrow) => [arrow.id, arrow.from.id, arrow.to.id])]);
  const footprintOf = (figure: Figure): Box =>
    boundsOf([figure, ...scene.texts.filter(({ of }) => of === figure.id)]);
  const obstacles = new Obstacles(
    [...scene.figures.values()].filter((each) => lit.has(each.id)).map(footprintOf),
  );
  for (const { line } of arrows) obstacles.addLine(line);

  const tags = notes.flatMap(([owner, rows]): Tag[] => {
    const of = scene.figures.get(owner);
    if (!of || rows.length === 0) return [];
    const { width, height } = blockSize(rows);
    const size = { width: (width + 2 * PADDING.x) * scale, height: (height + 2 * PADDING.y) * scale };
    const costOf = (spot: Box, rank: number): number =>
      (obstacles.areaUnder(grown(spot, 2)) > 0 ? 1000 : 0) +
      (overlap(spot, within) < spot.width * spot.height - 1 ? 100 : 0) +
      obstacles.linesThrough(spot) +
      rank / 20;
    const best = tagSpotsAbout(footprintOf(of), size)
      .map((point, rank) => ({ spot: { ...size, ...point }, cost: costOf({ ...size, ...point }, rank) }))
      .reduce((best, each) => (each.cost < best.cost ? each : best)).spot;
    obstacles.addBox(best);
    return [{ ...best, of, texts: stacked(rows, ORIGIN, -1) }];
  });
  return { lit, names: scene.texts.filter(({ of = "" }) => lit.has(of)), tags, scale };
}
