import { type CountReader, joinWeights, totalOf } from "./counts";
import { asCount, asTerms, integer, sourceOf, type Tokens } from "./python";
import { DOT, isFiniteSort, type Sort, Sorts } from "./sorts";
import type { Labels, PnmlArc, PnmlNode, Structure } from "./structure";
import { Terms, type Variable } from "./terms";
import { child, refuse, textOf, type Xml } from "./xml";

export function isHighLevel({ nodes, arcs }: Structure): boolean {
  return [...nodes, ...arcs].some(
    ({ xml }) =>
      child(xml, "hlinitialmarking", "hlinscription") || child(child(xml, "type", "condition"), "structure"),
  );
}

/** A label's text is only a comment on its structure. Without one, it can be read only if it is `trivial`. */
function structureIn(owner: Xml, tag: string, trivial: RegExp): Xml | undefined {
  const label = child(owner, tag);
  const structure = child(label, "structure");
  if (structure && structure.children.length > 0) return structure;
  if (!label || textOf(label) === "" || trivial.test(textOf(label))) return undefined;
  return refuse(label, `<${tag}> has only the text "${textOf(label)}". It needs a <structure> too.`);
}

/** The labels of a symmetric net, or of a high-level one over numbers, strings and lists. */
export function symmetricLabels(document: Xml, counts: CountReader): Labels {
  const sorts = new Sorts(document);
  const terms = new Terms(sorts);
  let patterns = new Set<Variable>();
  const sortOf = ({ xml }: PnmlNode): Sort => {
    const structure = structureIn(xml, "type", /^dot$/i);
    return structure ? sorts.sortOf(structure) : DOT;
  };
  const written = (tokens: Tokens[], sort: Sort): string | undefined =>
    tokens.length === 0 ? undefined : sort.kind === "dot" ? asCount(tokens).text : asTerms(tokens);
  const plain = (count: number): Tokens[] =>
    count === 0 ? [] : [{ count: integer(count), value: "_", loops: [] }];

  function tokensOf(arc: PnmlArc, sort: Sort): Tokens[] {
    const { kind, xml, place, transition } = arc;
    const structure = structureIn(xml, "hlinscription", /^(1['`])?dot$/i);
    if (!structure) {
      if (sort.kind === "dot" || kind === "inhibitor") return plain(totalOf(counts.weight(arc)));
      return refuse(
        xml,
        `The arc between ${place.id} and ${transition.id} does not say which tokens it moves.`,
      );
    }
    if (kind !== "inhibitor") return terms.tokens(structure, sort, kind === "output" ? undefined : patterns);
    // TAPAAL writes an inhibitor's weight as so many of all colours, or so many dots, and counts every token.
    const isOfDots = (node: Xml): boolean =>
      node.tag === "dotconstant" || (node.tag !== "tuple" && node.children.some(isOfDots));
    return terms
      .tokens(structure, isOfDots(structure) ? DOT : sort)
      .map((tokens) =>
        isOfDots(structure) || sourceOf(tokens) === sort.text ? { ...tokens, value: "_", loops: [] } : tokens,
      );
  }

  return {
    place(node) {
      const sort = sortOf(node);
      const structure = structureIn(node.xml, "hlinitialmarking", /^0$/);
      const tokens = structure ? terms.tokens(structure, sort) : plain(totalOf(counts.marking(node)));
      if (!structure && tokens.length > 0 && sort.kind !== "dot")
        refuse(node.xml, `The tokens of ${node.id} have no colours.`);
      terms.used.clear();
      return { type: sort.kind === "dot" ? undefined : sort.text, tokens: written(tokens, sort) };
    },
    inscription(arcs) {
      const [{ kind, place }] = arcs;
      const sort = sortOf(place);
      const each = arcs.map((arc) => tokensOf(arc, sort));
      const weights = each.map((tokens) => Number(asCount(tokens).text));
      if (sort.kind !== "dot" || weights.some(Number.isNaN)) return written(each.flat(), sort);
      const weight = weights.reduce((a, b) => joinWeights(kind, a, b));
      return weight === 1 ? "" : written(plain(weight), sort);
    },
    transition({ xml }) {
      const structure = structureIn(xml, "condition", /^true$/i);
      const guard = structure && terms.condition(structure);
      // The standard lets every variable range over its sort. An input arc does that for those that it binds.
      const free = [...terms.used].filter(
        (variable) => !patterns.has(variable) && isFiniteSort(variable.sort),
      );
      terms.used.clear();
      patterns = new Set();
      return {
        variables: free.map(({ name, sort }) => `${name} in ${sorts.named(sort)}`).join(", "),
        guard: guard === "True" ? undefined : guard,
      };
    },
    declarations: () => sorts.declarations,
  };
}
