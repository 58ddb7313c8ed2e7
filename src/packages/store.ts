import { type IDBPDatabase, openDB } from "idb";
import { UserError } from "../base/errors";
import { type Package, type PackageInfo, pinOf } from "./package";

/** The packages that this browser has installed. Where storage is blocked or full, they last until the tab closes. */
export interface PackageStore {
  list(): Promise<Package[]>;
  /** Says whether it will outlast the tab. */
  put(info: PackageInfo, wheel: Uint8Array): Promise<boolean>;
  remove(pin: Pick<PackageInfo, "name" | "version">): Promise<void>;
}

const STORES = ["packages", "wheels"];
/** Some versions of Safari never answer a request to open a database. */
const OPEN_TIMEOUT_MS = 5000;

async function withDatabase<T>(work: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  const opening = openDB("pathwise-packages", 1, {
    upgrade(database) {
      for (const name of STORES) database.createObjectStore(name);
    },
  });
  const database = await Promise.race([
    opening,
    new Promise<never>((_, reject) => setTimeout(reject, OPEN_TIMEOUT_MS)),
  ]);
  return work(database).finally(() => database.close());
}

export function createPackageStore(): PackageStore {
  const unsaved = new Map<string, Package>();
  const withWheel = (info: PackageInfo): Package => ({
    ...info,
    async read() {
      const wheel = await withDatabase((database) => database.get("wheels", pinOf(info))).catch(
        () => undefined,
      );
      if (!wheel) throw new UserError(`${info.name} is no longer stored in this browser. Install it again.`);
      return wheel;
    },
  });
  return {
    async list() {
      const saved: PackageInfo[] = await withDatabase((database) => database.getAll("packages")).catch(
        () => [],
      );
      return [...unsaved.values(), ...saved.map(withWheel)];
    },
    async put(info, wheel) {
      const { read: _, ...plain } = info as Package;
      try {
        // The list names only what is there whole.
        await withDatabase(async (database) => {
          await database.put("wheels", wheel, pinOf(info));
          await database.put("packages", plain, pinOf(info));
        });
        return true;
      } catch {
        unsaved.set(pinOf(info), { ...plain, read: async () => wheel });
        return false;
      }
    },
    async remove(info) {
      unsaved.delete(pinOf(info));
      await withDatabase((database) =>
        Promise.all(STORES.map((name) => database.delete(name, pinOf(info)))),
      ).catch(() => {});
    },
  };
}
