/** Elimination is done modulo this. Products stay exact, and no loop turns often enough to cancel by chance. */
const PRIME = 33_554_393;

/**
 * For each walk, given as its nodes, whether it is linearly independent of those before it. Any such
 * set of the right size is a basis, so a student's need not be ours.
 */
export function independent(walks: number[][]): boolean[] {
  const rows: { pivot: string; counts: Map<string, number> }[] = [];
  return walks.map((nodes) => {
    let counts = new Map<string, number>();
    for (const [index, node] of nodes.entries()) {
      const step = `${nodes[index - 1]} ${node}`;
      counts.set(step, (counts.get(step) ?? 0) + 1);
    }
    for (const row of rows) {
      const [mine, theirs] = [counts.get(row.pivot) ?? 0, row.counts.get(row.pivot) ?? 0];
      if (mine === 0) continue;
      const reduced = [...new Set([...counts.keys(), ...row.counts.keys()])].map((step): [string, number] => [
        step,
        ((counts.get(step) ?? 0) * theirs - (row.counts.get(step) ?? 0) * mine) % PRIME,
      ]);
      counts = new Map(reduced.filter(([, count]) => count !== 0));
    }
    const [pivot] = counts.keys();
    if (pivot !== undefined) rows.push({ pivot, counts });
    return pivot !== undefined;
  });
}

export function rankOf(walks: number[][]): number {
  return independent(walks).filter(Boolean).length;
}
