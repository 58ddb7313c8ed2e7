import { type BuiltInRace, builtInRaces } from "./races/catalogue";

const FILES = import.meta.glob<string>("./races/*.{net,py,rs}", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const BUILT_IN_RACES = builtInRaces((file) => FILES[`./races/${file}`] ?? "");

export function builtInRace(name: string): BuiltInRace | undefined {
  return BUILT_IN_RACES.find((each) => each.name === name);
}
