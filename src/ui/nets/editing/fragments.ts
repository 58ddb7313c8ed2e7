import {
  type Declaration,
  emptyNet,
  type Net,
  type NetElement,
  type Place,
  type Transition,
  withArcs,
} from "../../../nets/net";
import { boundsOf, grown } from "../drawing/geometry";
import { figurePlansOf } from "../drawing/net-scene";
import { Obstacles } from "../drawing/obstacles";
import { filledIn, nodesOf, spotsAbout } from "../layout/positions";
import { elementsOf, identifiersIn, isNode, named, nodeNames, numbered, takenNames } from "./elements";
import { type Edited, move, withOnlyNodes } from "./nodes";

function declarationsUsed(net: Net, { places, transitions }: Net): Declaration[] {
  const words = new Set([
    ...places.flatMap(({ type, tokens, capacity }) => identifiersIn(type, tokens, capacity)),
    ...transitions.flatMap(({ variables, guard, arcs }) =>
      identifiersIn(variables, guard, ...arcs.map((arc) => arc.inscription)),
    ),
  ]);
  const used = new Set<Declaration>();
  for (const word of words)
    for (const declaration of net.declarations) {
      const { kind, name, value } = declaration;
      if (name !== word && !(kind === "enum" && identifiersIn(value).includes(word))) continue;
      used.add(declaration);
      for (const further of identifiersIn(value)) words.add(further);
    }
  return net.declarations.filter((declaration) => used.has(declaration));
}

/** The chosen nodes as a net of their own, with the arcs among them and the declarations that they need. */
export function fragmentOf(net: Net, elements: NetElement[]): Net {
  const names = nodeNames(elements);
  const { places, transitions } = withOnlyNodes(net, (name) => names.has(name));
  const fragment = { ...emptyNet(), places, transitions };
  return { ...fragment, declarations: declarationsUsed(net, fragment) };
}

/** `fork1` becomes `fork2`, and `eat` becomes `eat2`. */
function withFreeNames(fragment: Net, net: Net): Net {
  const inUse = takenNames(net);
  const taken = new Set([...inUse, ...takenNames(fragment)]);
  const names = new Map(
    nodesOf(fragment).map(({ name }) => {
      const free = inUse.has(name) ? numbered(name.replace(/\d+$/, ""), taken, 2) : name;
      taken.add(free);
      return [name, free];
    }),
  );
  const renamed = (name: string): string => names.get(name) ?? name;
  // A copy leaves the id to its original.
  const copyOf = <Node extends Place | Transition>(node: Node): Node =>
    renamed(node.name) === node.name ? node : { ...node, name: renamed(node.name), id: undefined };
  const copy = {
    ...fragment,
    places: fragment.places.map(copyOf),
    transitions: fragment.transitions.map(copyOf),
  };
  return withArcs(copy, (arc) => ({ ...arc, place: renamed(arc.place) }));
}

/** The fragment lands on the nearest free ground to where it was, and is selected. */
export function paste(net: Net, fragment: Net): Edited {
  const fresh = filledIn(withFreeNames(fragment, net));
  const selection = [...elementsOf(fresh).values()].filter(isNode);
  const obstacles = new Obstacles(figurePlansOf(net).map(({ figure }) => figure));
  const ground = grown(boundsOf(figurePlansOf(fresh).map(({ figure }) => figure)), 25);
  const spots = spotsAbout({ x: 0, y: 0 }, { x: ground.width / 2 + 10, y: ground.height / 2 + 10 });
  let offset = spots.next().value;
  while (obstacles.areaUnder({ ...ground, x: ground.x + offset.x, y: ground.y + offset.y }) > 0)
    offset = spots.next().value;
  const { places, transitions } = move(fresh, selection, offset);
  return {
    net: {
      ...net,
      declarations: [
        ...net.declarations,
        ...fresh.declarations.filter(({ name }) => !named(net.declarations, name)),
      ],
      places: [...net.places, ...places],
      transitions: [...net.transitions, ...transitions],
    },
    selection,
  };
}
