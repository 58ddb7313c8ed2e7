import { type Language, type Node, Query, type QueryOptions } from "web-tree-sitter";
import { cachedPerObject, getOrInsert } from "../../base/collections";

/** The files of `grammars/queries`. */
type QueryName = "bindings" | "own-members" | "patch-targets";

const compiledFor = cachedPerObject((_: Language) => new Map<QueryName, Query>());

/** Vite puts the queries into the bundle. Benchmarks and Playwright run without Vite, and read them from the disk. */
function textOfQuery(name: QueryName): string {
  const path = `../../../grammars/queries/${name}.scm`;
  if (!import.meta.env)
    return process.getBuiltinModule("node:fs").readFileSync(`${import.meta.dirname}/${path}`, "utf8");
  const texts = import.meta.glob<string>("../../../grammars/queries/*.scm", {
    query: "?raw",
    import: "default",
    eager: true,
  });
  return texts[path] ?? "";
}

/**
 * The nodes that a query captures under one name, in the source's order. A query is compiled on first use, which
 * takes 10 to 40 ms, so none is used in parsing or in building a graph.
 */
export function captures(node: Node, name: QueryName, capture: string, options?: QueryOptions): Node[] {
  const { language } = node.tree;
  const query = getOrInsert(compiledFor(language), name, () => new Query(language, textOfQuery(name)));
  return query.captures(node, options).flatMap((each) => (each.name === capture ? [each.node] : []));
}
