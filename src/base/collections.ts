/** `Map.groupBy`, which Node 20 lacks. Groups and their items keep the order in which they came. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) getOrInsert(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The value under the key in a `Map` or a `WeakMap`. If there is none yet, it is computed and kept. */
export function getOrInsert<K, V>(
  map: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  compute: () => NoInfer<V>,
): V {
  if (!map.has(key)) map.set(key, compute());
  return map.get(key) as V;
}

/** Computes a pure function once for each object, and lets the result go with the object. */
export function cachedPerObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => getOrInsert(results, key, () => compute(key));
}

/** Computes it on first use. */
export function once<T>(compute: () => T): () => T {
  const results = new Map<null, T>();
  return () => getOrInsert(results, null, compute);
}
