import { token } from "../theme";

// Cytoscape's colour properties, from the names of design tokens.

export function line(colour: string): object {
  return { "line-color": token(colour), "target-arrow-color": token(colour) };
}

export function box(border: string, fill: string): object {
  return { "border-color": token(border), "background-color": token(fill) };
}
