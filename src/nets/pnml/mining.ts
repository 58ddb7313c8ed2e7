import type { PnmlNode, Structure } from "./structure";
import { child, textOf, type Xml } from "./xml";

// What the process-mining tools, ProM and pm4py, add to PNML.

/** ProM's mark on a transition that stands for no activity of a log. */
export function isSilentMark({ tag, attributes }: Xml): boolean {
  return (
    tag === "toolspecific" &&
    /prom/i.test(attributes.get("tool") ?? "") &&
    /invisible/.test(attributes.get("activity") ?? "")
  );
}

/** Stochastic nets say so in a property, and nets with data in an attribute. */
export function isSilent({ xml }: PnmlNode): boolean {
  const saysSo = (property: Xml) =>
    property.attributes.get("key") === "invisible" && /^true$/i.test(textOf(property));
  return (
    xml.attributes.get("invisible") === "true" ||
    xml.children.some(
      (each) => isSilentMark(each) || (each.tag === "toolspecific" && each.children.some(saysSo)),
    )
  );
}

/** For each place, its tokens in each final marking, as a `final` line has them. */
export function finalTokensOf({ nodes, labels }: Structure, notes: Set<string>): Map<PnmlNode, string> {
  const places = new Map(nodes.flatMap((node) => (node.kind === "place" ? [[node.id, node] as const] : [])));
  const list = labels.find(({ tag }) => tag === "finalmarkings");
  const own = [...places.values()].flatMap(({ id, xml }) => {
    const label = child(xml, "finalmarking");
    return label ? [[id, textOf(label)] as const] : [];
  });
  if (!list && own.length === 0) return new Map();
  const listed = list?.children.map(({ children }) =>
    children.map((each) => [each.attributes.get("idref") ?? "", textOf(each)] as const),
  );
  const markings = listed?.length ? listed : [own];
  const counts = new Map<PnmlNode, number[]>();
  const none = markings.map(() => 0);
  for (const [at, marking] of markings.entries())
    for (const [id, text] of marking) {
      const place = places.get(id);
      if (!place || !/^\d{0,15}$/.test(text))
        notes.add(`A final marking's "${text}" tokens on ${id} cannot be read, and are left out.`);
      else if (Number(text) > 0) counts.set(place, (counts.get(place) ?? none).with(at, Number(text)));
    }
  // Tools guess a final marking where there is none, so an empty one must stay.
  const [first] = places.values();
  if (counts.size === 0 && first) counts.set(first, none);
  return new Map([...counts].map(([place, tokens]) => [place, tokens.join(", ")]));
}
