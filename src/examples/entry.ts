import type { Workspace } from "../workspace/schema";

/** Something that ships with the page, for a menu and for a short link. */
export interface Entry {
  /** As it stands in a link, so it never changes. */
  name: string;
  title: string;
  shows: string;
  load: () => Promise<Workspace>;
}
