import { groupBy } from "../../base/collections";
import { Ids } from "./ids";
import { child, childrenOf, isNode, type Xml } from "./xml";

const ARC_ENDS = ["source", "target", "transition"];
const COLOUR_LABELS = ["type", "hlinitialmarking", "hlinscription", "condition"];

function nameOf({ attributes }: Xml): string {
  return attributes.get("name") || (attributes.get("id") ?? "");
}

/** An attribute whose new value is undefined stays as it is. */
function withAttributes(xml: Xml, more: Iterable<readonly [string, string | undefined]>): Xml {
  const attributes = new Map(xml.attributes);
  for (const [name, value] of more) if (value !== undefined) attributes.set(name, value);
  return { ...xml, attributes };
}

/** A shared node's marking is declared once, outside the components. */
function declaredBy(node: Xml, shared: Xml): Xml {
  const own = node.children.filter(({ tag }) => !child(shared, tag));
  return { ...withAttributes(node, shared.attributes), children: [...own, ...shared.children] };
}

/**
 * Of a file of TAPAAL's own: the one net that its active components make, with a page for each. They are joined
 * by their shared places and transitions. Any other node is its component's own, whatever its name.
 */
export function joinComponents(root: Xml, notes: Set<string>): Xml | undefined {
  const nets = childrenOf(root, "net");
  const shared = new Map(root.children.map((xml) => [`${xml.tag} ${nameOf(xml)}`, xml]));
  const sharedAs = (node: Xml) => shared.get(`shared-${node.tag} ${nameOf(node)}`);
  const isOfTapaal =
    nets.some(({ attributes }) => attributes.has("active")) ||
    child(root, "shared-place", "shared-transition") !== undefined;
  const active = nets.filter(({ attributes }) => attributes.get("active") !== "false");
  const [first] = active;
  if (!isOfTapaal || !first) return undefined;
  const inactive = nets.filter((net) => !active.includes(net));
  if (inactive.length > 0)
    notes.add(`The components that are not active are left out: ${inactive.map(nameOf).join(", ")}.`);
  if (child(root, "query")) notes.add("The queries are left out.");
  // A net without colours may still have their labels, which then say nothing of its weights.
  const isPlain = child(root, "feature")?.attributes.get("iscolored") === "false";

  const namesakes = groupBy(active.flatMap(({ children }) => children).filter(isNode), nameOf);
  const ids = new Ids();
  const sharedIds = new Map<Xml, string>();
  const pageOf = (net: Xml): Xml => {
    const renamed = new Map<string | undefined, string>();
    const nodes = net.children.filter(isNode).flatMap((node) => {
      const [declared, own] = [sharedAs(node), node.attributes.get("id")];
      const known = declared && sharedIds.get(declared);
      if (own === undefined) return node;
      const isAmbiguous = !declared && active.length > 1 && namesakes.get(nameOf(node))?.length !== 1;
      const prefix = isAmbiguous ? `${nameOf(net)}.` : "";
      // An id that a component uses twice stays so, and is refused.
      const id = known ?? renamed.get(own) ?? ids.take(prefix + own);
      renamed.set(own, id);
      if (known) return [];
      if (declared) sharedIds.set(declared, id);
      return withAttributes(declared ? declaredBy(node, declared) : node, [
        ["id", id],
        ["name", prefix + nameOf(node)],
      ]);
    });
    const reconnected = (xml: Xml): Xml => {
      const ends = ARC_ENDS.map((end) => [end, renamed.get(xml.attributes.get(end))] as const);
      return withAttributes(xml, ends);
    };
    const rest = net.children.filter((xml) => !isNode(xml)).map(reconnected);
    const withoutColours = (xml: Xml): Xml => ({
      ...xml,
      children: xml.children.filter(({ tag }) => !COLOUR_LABELS.includes(tag)),
    });
    return {
      ...net,
      tag: "page",
      children: [...nodes, ...rest].map((xml) => (isPlain ? withoutColours(xml) : xml)),
    };
  };
  const declarations = inactive.flatMap((net) => childrenOf(net, "declaration"));
  return {
    ...first,
    children: [...active.map(pageOf), ...declarations, ...childrenOf(first, "name")],
  };
}
