// The manual is the repository's own `docs/`, a file of the build for each page.

const FOLDER = "../../../../docs/";
const PAGES = import.meta.glob<string>("../../../../docs/*.md", { query: "?raw", import: "default" });

export function hasPage(name: string): boolean {
  return FOLDER + name in PAGES;
}

export async function loadPage(name: string): Promise<string> {
  return (await PAGES[FOLDER + name]?.()) ?? "";
}

/** A heading's anchor, as GitHub makes it. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
}
