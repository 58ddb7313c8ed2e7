import type { Core, ElementDefinition } from "cytoscape";

/** What Cytoscape cannot change in place: an edge's ends, and which data an element has. */
function identityOf({ data }: ElementDefinition): string {
  return JSON.stringify([data.source, data.target, Object.keys(data)]);
}

/** Touches only what has changed, since styling an element costs far more than comparing it. Nodes come before their edges. */
export function syncElements(view: Core, wanted: ElementDefinition[]): void {
  const identities = new Map(wanted.map((each) => [each.data.id, identityOf(each)]));
  view.batch(() => {
    view.remove(view.filter((element) => element.scratch("_identity") !== identities.get(element.id())));
    view.add(structuredClone(wanted.filter(({ data }) => !view.hasElementWithId(data.id ?? ""))));
    for (const { data, position, classes = "" } of wanted) {
      const element = view.getElementById(data.id ?? "");
      const [before, drawn] = [element.scratch("_drawn"), JSON.stringify([data, position, classes])];
      if (before === drawn) continue;
      Object.assign(element.scratch(), { _drawn: drawn, _identity: identities.get(data.id) });
      if (before === undefined) continue;
      element.data(data).classes(classes);
      if (position) element.position({ ...position });
    }
  });
}
