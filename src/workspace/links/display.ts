// How a link is shown is set by its query, so that a lecturer can write it by hand:
// `?present&panes=source,graph&reveal=0`.

export const PANES = ["source", "graph", "paths", "tests"] as const;
export type Pane = (typeof PANES)[number];

export interface Display {
  present: boolean;
  embed: boolean;
  panes: Pane[];
  /** How many paths are shown; without it, all. */
  reveal: number | undefined;
}

const NAMES = ["present", "embed", "panes", "reveal"];

export const DEFAULT_DISPLAY: Display = {
  present: false,
  embed: false,
  panes: [...PANES],
  reveal: undefined,
};

export function readDisplay(search: string): Display {
  const query = new URLSearchParams(search);
  const isOn = (name: string): boolean => query.has(name) && !/^(0|false|no)$/.test(query.get(name) ?? "");
  const named = query
    .get("panes")
    ?.toLowerCase()
    .split(/[\s,]+/);
  const panes = PANES.filter((pane) => named?.includes(pane));
  return {
    present: isOn("present"),
    embed: isOn("embed"),
    panes: panes.length > 0 ? panes : [...PANES],
    reveal: query.has("reveal")
      ? Math.max(0, Number.parseInt(query.get("reveal") ?? "", 10) || 0)
      : undefined,
  };
}

/** The address without its fragment, and with these options in its query. The site's own query stays. */
export function withDisplay(address: string, { present, embed, panes, reveal }: Display): string {
  const [, base, query = ""] = address.match(/^([^?#]*)(?:\?([^#]*))?/) ?? [];
  const parts = [
    ...query.split("&").filter((part) => !NAMES.includes(part.split("=")[0] ?? "")),
    present && "present",
    embed && "embed",
    panes.length < PANES.length && `panes=${panes.join(",")}`,
    reveal !== undefined && `reveal=${reveal}`,
  ].filter(Boolean);
  return parts.length > 0 ? `${base}?${parts.join("&")}` : `${base}`;
}
