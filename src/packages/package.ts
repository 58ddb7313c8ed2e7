import { getOrInsert } from "../base/collections";

/** What PyPI calls a distribution. */
export interface PackageInfo {
  /** In its canonical form. */
  name: string;
  version: string;
  /** The top-level modules that it provides. */
  imports: string[];
  /** What it needs besides any extras, as in `idna<4,>=2.5`. */
  requires: string[];
  /** Of its wheel. A package that is read from a folder has none. */
  sha256?: string;
  size?: number;
  isPlugin?: boolean;
}

export interface Package extends PackageInfo {
  /** Gives its wheel. */
  read(): Promise<Uint8Array>;
}

/** The runtime's own, which nothing installs or replaces. */
export const BUILT_IN = ["coverage", "iniconfig", "packaging", "pluggy", "pygments", "pytest"];

export function canonicalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

export function nameRequiredBy(requirement: string): string {
  return canonicalName(/^\s*([\w.-]*)/.exec(requirement)?.[1] ?? "");
}

export function pinOf({ name, version }: Pick<PackageInfo, "name" | "version">): string {
  return `${name}==${version}`;
}

/** The packages, and all that they need of those that `find` knows. */
export function withRequirements<T extends PackageInfo>(
  packages: T[],
  find: (name: string) => T | undefined,
): T[] {
  const found = new Map<string, T | undefined>(packages.map((each) => [each.name, each]));
  for (const each of found.values())
    for (const name of each?.requires.map(nameRequiredBy) ?? []) getOrInsert(found, name, () => find(name));
  return [...found.values()].filter((each) => each !== undefined);
}

export function describeSize(packages: PackageInfo[]): string {
  const bytes = packages.reduce((sum, { size = 0 }) => sum + size, 0);
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
