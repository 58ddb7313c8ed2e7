import type { Criterion } from "../paths/criteria/names";
import { newWorkspace } from "../workspace/schema";
import type { Entry } from "./entry";

const TEXTS = import.meta.glob<string>("./graphs/*.edges", { query: "?raw", import: "default" });

function entry(name: string, criterion: Criterion, title: string, shows: string): Entry {
  const path = `${name}.edges`;
  const load: Entry["load"] = async () => {
    const text = (await TEXTS[`./graphs/${path}`]?.()) ?? "";
    return { ...newWorkspace([{ path, text }], path), criterion };
  };
  return { name, title, shows, load };
}

export const GRAPH_EXAMPLES: Entry[] = [
  entry("two-loops", "prime", "Two loops", "Prime paths, and test paths that tour them"),
  entry("defs-and-uses", "all-du-paths", "Defs and uses", "Data flow without code"),
];
