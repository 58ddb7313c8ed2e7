import type { ArcKind, Declaration, Place, Transition } from "../net";
import { attribute, child, refuse, textOf, type Xml } from "./xml";

export interface PnmlNode {
  kind: "place" | "transition";
  id: string;
  xml: Xml;
  page: Xml;
}

export interface PnmlArc {
  kind: ArcKind;
  place: PnmlNode;
  transition: PnmlNode;
  xml: Xml;
  page: Xml;
  /** It is drawn from the other end than arcs of its kind are here. */
  isReversed: boolean;
}

/** A net with its pages flattened and its references resolved. */
export interface Structure {
  nodes: PnmlNode[];
  arcs: PnmlArc[];
  /** All else that stands in the net or in its pages. */
  labels: Xml[];
}

/** Turns the labels of one family of nets into inscriptions. */
export interface Labels {
  place(node: PnmlNode): Pick<Place, "type" | "tokens">;
  /** Of arcs that have the same kind and ends. Empty for a weight of one, and nothing if they move no tokens. */
  inscription(arcs: [PnmlArc, ...PnmlArc[]]): string | undefined;
  /** Call it after `inscription`, for all of the transition's arcs. */
  transition(node: PnmlNode): Pick<Transition, "variables" | "guard">;
  /** Call it last. */
  declarations(): Declaration[];
}

const ARC_TAGS = ["arc", "inputarc", "outputarc", "inhibitorarc", "readarc", "resetarc", "transportarc"];
const ARC_TYPES: [RegExp, ArcKind | "flow" | "both"][] = [
  [/^(|normal|regular|ordinary|standard|default|input|output|timed|transport)$/, "flow"],
  [/inhibit/, "inhibitor"],
  [/^(read|test)$/, "read"],
  [/^(reset|clear|flush)$/, "reset"],
  [/^(both|double|biflow|bidirectional)$/, "both"],
];

function typeOf(arc: Xml): ArcKind | "flow" | "both" {
  const written = arc.attributes.get("type") || textOf(child(arc, "type", "arctype")) || arc.tag;
  const type = written.toLowerCase().replace(/[-_ ]?arc$/, "");
  const known = ARC_TYPES.find(([pattern]) => pattern.test(type));
  return known?.[1] ?? refuse(arc, `Arcs of the type ${written} are not supported.`);
}

class Flattening {
  readonly nodes = new Map<string, PnmlNode>();
  readonly references = new Map<string, Xml>();
  readonly arcs: { xml: Xml; page: Xml }[] = [];
  readonly labels: Xml[] = [];
  /** WoPeD's: each has the id of a transition that stands for it. */
  readonly subprocesses = new Set<string>();

  /** Nodes come before the pages beside them, so a subprocess finds the places that it repeats. */
  collect(page: Xml, isSubprocess: boolean): void {
    const pages: Xml[] = [];
    for (const xml of page.children) {
      const { tag } = xml;
      if (tag === "page") pages.push(xml);
      else if (ARC_TAGS.includes(tag)) this.arcs.push({ xml, page });
      else if (tag === "place" || tag === "transition") this.addNode(tag, xml, page, isSubprocess);
      else if (tag === "referenceplace" || tag === "referencetransition")
        this.references.set(this.unused(attribute(xml, "id"), xml), xml);
      else if (tag === "instance") refuse(xml, "Instances of modules are not supported.");
      else this.labels.push(xml);
    }
    for (const inner of pages) {
      const nested = child(inner, "net");
      if (nested && child(nested, "transition")) this.subprocesses.add(inner.attributes.get("id") ?? "");
      this.collect(nested ?? inner, nested !== undefined);
    }
  }

  private unused(id: string, xml: Xml): string {
    return this.nodes.has(id) || this.references.has(id) ? refuse(xml, `Two nodes have the id ${id}.`) : id;
  }

  private addNode(kind: PnmlNode["kind"], xml: Xml, page: Xml, isSubprocess: boolean): void {
    const id = attribute(xml, "id");
    if (isSubprocess && kind === "place" && this.nodes.get(id)?.kind === kind) return;
    this.nodes.set(this.unused(id, xml), { kind, id, xml, page });
  }

  resolveReferences(): Map<string, PnmlNode> {
    const resolved = new Map(this.nodes);
    for (const [first, firstXml] of this.references) {
      const chain = new Set<string>();
      let id = first;
      for (let xml = firstXml; !resolved.has(id); xml = this.references.get(id) ?? xml) {
        if (!this.references.has(id)) refuse(xml, `A reference points to ${id}, which is not in this net.`);
        if (chain.has(id))
          refuse(xml, `The references form a cycle: ${[...chain, id].slice(-10).join(" → ")}.`);
        chain.add(id);
        id = attribute(xml, "ref");
      }
      const node = resolved.get(id) as PnmlNode;
      if (firstXml.tag !== `reference${node.kind}`)
        refuse(firstXml, `The reference ${first} points to a ${node.kind}, and is not for one.`);
      for (const each of chain) resolved.set(each, node);
    }
    return resolved;
  }
}

function connect(xml: Xml, page: Xml, source: PnmlNode, target: PnmlNode): PnmlArc[] {
  if (source.kind === target.kind)
    refuse(xml, `An arc joins two ${source.kind}s, ${source.id} and ${target.id}.`);
  const isOutward = source.kind === "transition";
  const [place, transition] = isOutward ? [target, source] : [source, target];
  const type = typeOf(xml);
  const kinds: ArcKind[] =
    type === "both" ? ["input", "output"] : type !== "flow" ? [type] : [isOutward ? "output" : "input"];
  const common = { place, transition, xml, page };
  return kinds.map((kind) => ({ ...common, kind, isReversed: isOutward !== (kind === "output") }));
}

export function structureOf(net: Xml): Structure {
  const flat = new Flattening();
  flat.collect(net, false);
  const resolved = flat.resolveReferences();
  const isReal = ({ kind, id }: PnmlNode): boolean => kind === "place" || !flat.subprocesses.has(id);
  const arcs = flat.arcs.flatMap(({ xml, page }) => {
    const end = (name: string): PnmlNode => {
      const id = attribute(xml, name);
      const arc = `The arc ${xml.attributes.get("id") ?? ""}`.trim();
      return resolved.get(id) ?? refuse(xml, `${arc} dangles: its ${name} ${id} is not in this net.`);
    };
    if (!xml.attributes.has("transition")) return connect(xml, page, end("source"), end("target"));
    return [
      ...connect(xml, page, end("source"), end("transition")),
      ...connect(xml, page, end("transition"), end("target")),
    ];
  });
  return {
    nodes: [...flat.nodes.values()].filter(isReal),
    arcs: arcs.filter(({ transition }) => isReal(transition)),
    labels: flat.labels,
  };
}
