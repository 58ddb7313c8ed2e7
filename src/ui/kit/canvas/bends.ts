export interface Point {
  x: number;
  y: number;
}

/** Cytoscape wants each bend as a share of the way from one end to the other, and a distance aside. */
export function relativeBends(from: Point, to: Point, bends: Point[]): object {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  return {
    weights: bends.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    distances: bends.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}
