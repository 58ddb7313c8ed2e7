import { groupBy } from "../../base/collections";
import { requireChecked } from "../check";
import type { Arc, Net, Place, Transition } from "../net";
import { CountReader, countLabels } from "./counts";
import { type Drawing, drawingOf } from "./graphics";
import { DEFAULT_NET_ID, defaultArcId, defaultId } from "./ids";
import { finalTokensOf, isSilent } from "./mining";
import { omissionsOf } from "./omissions";
import { type Labels, type PnmlArc, type PnmlNode, structureOf } from "./structure";
import { isHighLevel, symmetricLabels } from "./symmetric";
import { joinComponents } from "./tapaal";
import { child, childrenOf, isNode, parseXml, refuse, textOf, type Xml } from "./xml";

function nameOf(xml: Xml): string {
  return (textOf(child(xml, "name")) || (xml.attributes.get("name") ?? "")).replace(/\s+/g, " ").trim();
}

/** A log's activity must equal its transition's label, so that keeps its spaces. */
function labelOf({ xml, id, kind }: PnmlNode): string {
  const exact = kind === "transition" && child(child(xml, "name"), "text")?.text;
  return nameOf(xml) ? exact || nameOf(xml) : id;
}

function unless(usual: string, text: string | undefined): string | undefined {
  return text === usual ? undefined : text;
}

function hasNodes(xml: Xml): boolean {
  return xml.children.some((each) => isNode(each) || (each.tag === "page" && hasNodes(each)));
}

function chooseNet(root: Xml, notes: Set<string>): Xml {
  if (root.tag === "net") return root;
  if (root.tag !== "pnml")
    refuse(root, `This XML is not PNML: it starts with <${root.tag}>, and not with <pnml>.`);
  const joined = joinComponents(root, notes);
  if (joined) return joined;
  const nets = childrenOf(root, "net");
  const net = nets.find(hasNodes) ?? nets[0] ?? refuse(root, "This PNML file holds no <net>.");
  const title = (xml: Xml): string => nameOf(xml) || (xml.attributes.get("id") ?? "one with no name");
  const others = nets.filter((each) => each !== net).map(title);
  if (others.length > 0)
    notes.add(
      `The file holds ${nets.length} nets. Only ${title(net)} is read, and not ${others.join(", ")}.`,
    );
  return net;
}

/** PNML's names are only labels, so those that are missing or shared get help from the ids. */
function uniqueNames(nodes: PnmlNode[]): Map<PnmlNode, string> {
  const labels = nodes.map(({ xml, id, kind }) => nameOf(xml) || id || kind);
  const uses = groupBy(labels, (label) => label);
  const isUnique = (label: string): boolean => uses.get(label)?.length === 1;
  const taken = new Set(labels.filter(isUnique));
  const turns = new Map<string, number>();
  return new Map(
    nodes.map((node, index) => {
      const label = labels[index] as string;
      let name = label;
      while (!isUnique(label) && (name === label || taken.has(name))) {
        turns.set(label, (turns.get(label) ?? 0) + 1);
        name = `${label} (${turns.get(label)})`;
      }
      taken.add(name);
      return [node, name];
    }),
  );
}

/** Leaves out what is absent, as the text form does. */
function compact<T extends object>(fields: T): T {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== ""),
  ) as T;
}

function arcsOf(own: PnmlArc[], labels: Labels, names: Map<PnmlNode, string>, drawing: Drawing): Arc[] {
  return [...groupBy(own, ({ kind, place }) => `${kind} ${place.id}`).values()].flatMap((parallel) => {
    const arcs = parallel as [PnmlArc, ...PnmlArc[]];
    const [first] = arcs;
    const inscription = first.kind === "reset" ? "" : labels.inscription(arcs);
    const bends = drawing.bendsOf(first);
    const { kind, place, transition, xml } = first;
    const [source, target] = kind === "output" ? [transition, place] : [place, transition];
    const id = unless(defaultArcId(kind, source.id, target.id), xml.attributes.get("id"));
    const arc = { kind, place: names.get(place) as string, inscription, id };
    return inscription === undefined
      ? []
      : [compact({ ...arc, bends: bends.length > 0 ? bends : undefined })];
  });
}

/** Throws a `NetError` unless the net can be run. `notes` name what it could not keep. */
export function readPnml(text: string): { net: Net; notes: string[] } {
  const notes = new Set<string>();
  const root = parseXml(text);
  const xml = chooseNet(root, notes);
  const structure = structureOf(xml);
  const counts = new CountReader([...root.children, ...structure.labels]);
  const document = { ...root, children: [xml, ...root.children.filter(({ tag }) => tag !== "net")] };
  const labels = isHighLevel(structure) ? symmetricLabels(document, counts) : countLabels(structure, counts);
  const names = uniqueNames(structure.nodes);
  const drawing = drawingOf(structure.nodes);
  const arcs = groupBy(structure.arcs, ({ transition }) => transition);

  const finals = finalTokensOf(structure, notes);
  const common = (node: PnmlNode) => {
    const name = names.get(node) as string;
    const [id, label] = [unless(defaultId(name), node.id), unless(name, labelOf(node))];
    return { name, id, label, position: drawing.positions.get(node) };
  };
  const placeOf = (node: PnmlNode): Place => {
    const { type, tokens } = labels.place(node);
    const final = type ? undefined : finals.get(node);
    if (type && finals.has(node)) notes.add("The final tokens of coloured places are left out.");
    return compact({ ...common(node), type, tokens, capacity: String(counts.capacity(node) || ""), final });
  };
  const transitionOf = (node: PnmlNode): Transition =>
    compact({
      ...common(node),
      silent: isSilent(node) || undefined,
      arcs: arcsOf(arcs.get(node) ?? [], labels, names, drawing),
      ...labels.transition(node),
    });
  const places = structure.nodes.filter(({ kind }) => kind === "place").map(placeOf);
  const transitions = structure.nodes.filter(({ kind }) => kind === "transition").map(transitionOf);
  // PIPE's notes on the canvas.
  const remarks = structure.labels.flatMap((label) => (label.tag === "labels" && textOf(label)) || []);
  const net: Net = compact({
    name: nameOf(xml),
    id: unless(DEFAULT_NET_ID, xml.attributes.get("id")),
    comment: remarks.join("\n").replaceAll("\r", ""),
    declarations: labels.declarations(),
    places,
    transitions,
    invariants: [],
  });
  requireChecked(net);
  return { net, notes: [...notes, ...omissionsOf(structure, isHighLevel(structure))] };
}
