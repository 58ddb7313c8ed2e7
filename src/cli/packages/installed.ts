// Reads the packages that pip or uv has put in a folder.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { UserError } from "../../base/errors";
import { orUndefined } from "../../base/or-undefined";
import { nameRequiredBy, type Package } from "../../packages/package";
import { describePackage, fieldsOf, isOfAnExtra, MAX_PACKAGE_BYTES } from "../../packages/wheel";
import { isSafePath } from "../../project/file-schema";
import { COMPILED } from "../../project/intake";

export interface Installed extends Package {
  /** It cannot do without its compiled modules. `read` always leaves those out. */
  isCompiled: boolean;
  /** The packages that its extras name, but for those that only its own developers need. */
  extras: string[];
  /** Its `.dist-info` folder. */
  about: string;
}

/** Compiled modules that their packages fall back from. */
const ONLY_FOR_SPEED =
  /speedups|__mypyc|\/(_yaml|_cmsgpack|_wrappers|_quoting_c|_multidict)\.|cyextension\/|_cy\./;
const FOR_DEVELOPERS = /extra\s*==\s*["'][\w-]*(dev|test|doc|lint|typ|check|cov|bench|build|release)/;

function textOf(path: string): string {
  return orUndefined(() => readFileSync(path, "utf8")) ?? "";
}

function pack(folder: string, name: string, paths: string[]): Uint8Array {
  const present = paths.filter((path) => !COMPILED.test(path) && existsSync(join(folder, path)));
  if (present.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0) > MAX_PACKAGE_BYTES)
    throw new UserError(`${name} holds over 300 MB, the most for one package.`);
  return zipSync(Object.fromEntries(present.map((path) => [path, readFileSync(join(folder, path))])), {
    level: 0,
  });
}

function readInstalled(folder: string, about: string): Installed {
  const [record = "", metadata = "", entryPoints] = ["RECORD", "METADATA", "entry_points.txt"].map((name) =>
    textOf(join(folder, about, name)),
  );
  // A line ends with a hash and a size, and a path with a comma is in quotes.
  const paths = [...record.matchAll(/^"?(.*?)"?,[^,\n]*,\d*\r?$/gm)]
    .map(([, path = ""]) => path.replaceAll("\\", "/"))
    .filter((path) => isSafePath(path) && !path.endsWith(".pyc"));
  const all = new Set(paths);
  const isNeeded = (path: string): boolean =>
    COMPILED.test(path) && !ONLY_FOR_SPEED.test(path) && !all.has(path.replace(/\.[^/]*$/, ".py"));
  const info = describePackage(paths, metadata, entryPoints);
  return {
    ...info,
    about,
    isCompiled: paths.some(isNeeded),
    extras: fieldsOf(metadata, "Requires-Dist")
      .filter((each) => isOfAnExtra(each) && !FOR_DEVELOPERS.test(each))
      .map(nameRequiredBy),
    read: async () => pack(folder, info.name, paths),
  };
}

export function installedIn(folder: string): Installed[] {
  const names = orUndefined(() => readdirSync(folder)) ?? [];
  return names.filter((name) => name.endsWith(".dist-info")).map((name) => readInstalled(folder, name));
}

/** Nothing if it is no virtual environment. */
export function sitePackagesOf(environment: string): string | undefined {
  const versions = orUndefined(() => readdirSync(join(environment, "lib"))) ?? [];
  const folders = [...versions.map((each) => `lib/${each}`), "Lib"];
  return folders.map((each) => join(environment, each, "site-packages")).find(existsSync);
}
