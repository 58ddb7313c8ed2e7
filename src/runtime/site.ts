// The packages in a runtime. `python/pathwise/packages/site.py` is the other side.

import { strFromU8 } from "fflate";
import type { Project } from "../project/project";
import type { RequestName, Requests } from "./protocol";

export interface Wheel {
  name: string;
  /** It differs with the content, and can be a folder's name. */
  id: string;
  read(): Promise<Uint8Array>;
}

export interface Supplied {
  wheels: Wheel[];
  /** They are imported once, ahead of the request, so that its time limits do not pay for them. */
  modules: string[];
}

/** Gives the packages that a request may see. `tests` is the path of the test file that it runs. */
export type Supply = (request: { op: RequestName; project?: Project; tests?: string }) => Promise<Supplied>;

export const NO_PACKAGES: Supplied = { wheels: [], modules: [] };

/** What one runtime has been given so far. */
export class Site {
  private readonly ids = new Map<string, string>();
  private readonly modules = new Set<string>();

  /** Python cannot unload a compiled module, so another version of a package needs another runtime. */
  canTake({ wheels }: Supplied): boolean {
    return wheels.every(({ name, id }) => (this.ids.get(name) ?? id) === id);
  }

  /** The request that brings the runtime up to date, unless it is. Only `took` notes that it was made. */
  async requestFor({ wheels, modules }: Supplied): Promise<Requests["install"] | undefined> {
    const lacking = wheels.filter(({ name }) => !this.ids.has(name));
    if (lacking.length === 0 && modules.every((name) => this.modules.has(name))) return undefined;
    const packed = lacking.map(async ({ id, read }) => ({ id, base64: btoa(strFromU8(await read(), true)) }));
    return { wheels: await Promise.all(packed), ids: wheels.map(({ id }) => id), modules };
  }

  took({ wheels, modules }: Supplied): void {
    for (const { name, id } of wheels) this.ids.set(name, id);
    for (const name of modules) this.modules.add(name);
  }
}
