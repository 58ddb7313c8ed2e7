import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { strFromU8, unzipSync } from "fflate";
import { UserError } from "../base/errors";
import { baseName } from "../base/file-paths";
import { orUndefined } from "../base/or-undefined";
import { canonicalName, type Package, type PackageInfo } from "./package";

/** The tags of a wheel that can run here, besides `any`. The shelf's pins must agree with them. */
export const PLATFORM = "pyemscripten_2026_0_wasm32";
const RUNS_HERE = /-(none-any|(none|abi3|cp314)-(\w+\.)*(pyemscripten|pyodide)_2026_0_wasm32(\.\w+)*)\.whl$/;

export const MAX_PACKAGE_BYTES = 300 * 2 ** 20;
const ABOUT = /^[^/]+\.dist-info\/(METADATA|entry_points\.txt)$/;

export function hashOf(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes));
}

export function fieldsOf(metadata: string, name: string): string[] {
  const [header = ""] = metadata.split(/\r?\n\r?\n/, 1);
  return [...header.matchAll(new RegExp(`^${name}: *(.*?)\\s*$`, "gim"))].map(([, value = ""]) => value);
}

export function isOfAnExtra(requirement: string): boolean {
  return /;.*\bextra\s*==/.test(requirement);
}

/** From the paths of a package's files, and the texts of its `.dist-info` folder. */
export function describePackage(paths: string[], metadata: string, entryPoints = ""): PackageInfo {
  const modules = paths
    .filter((path) => /\.(py|so|pyd)$/.test(path))
    .flatMap((path) => /^(?:[^/]+\.data\/(?:pure|plat)lib\/)?(\w+)(\/|\.[^/]*$)/.exec(path)?.[1] ?? []);
  return {
    name: canonicalName(fieldsOf(metadata, "Name")[0] ?? ""),
    version: fieldsOf(metadata, "Version")[0] ?? "",
    imports: [...new Set(modules)],
    requires: fieldsOf(metadata, "Requires-Dist").filter((each) => !isOfAnExtra(each)),
    ...(/^\[pytest11\]/m.test(entryPoints) && { isPlugin: true }),
  };
}

/** The paths in a wheel, and the files that describe it. Nothing else is inflated. */
export function listWheel(file: string, bytes: Uint8Array): [string[], Record<string, Uint8Array>] {
  const paths: string[] = [];
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    paths.push(name);
    size += originalSize;
    return ABOUT.test(name) && size <= MAX_PACKAGE_BYTES;
  };
  const about = orUndefined(() => unzipSync(bytes, { filter })) ?? {};
  if (size > MAX_PACKAGE_BYTES) throw new UserError(`${file} holds over 300 MB, the most for one package.`);
  if (!Object.keys(about).some((path) => path.endsWith("/METADATA")))
    throw new UserError(`${file} is damaged, or is not a wheel. Download it again.`);
  return [paths, about];
}

export function readWheel(file: string, bytes: Uint8Array): Package {
  // A browser numbers a second download of the same name.
  const name = baseName(file).replace(/ ?\(\d+\)(?=\.whl$)/, "");
  const [paths, about] = listWheel(name, bytes);
  const text = (end: string): string =>
    strFromU8(Object.entries(about).find(([path]) => path.endsWith(end))?.[1] ?? new Uint8Array());
  const info = describePackage(paths, text("/METADATA"), text("/entry_points.txt"));
  if (!RUNS_HERE.test(name) && paths.some((path) => /\.(so|pyd|dylib|dll)$/.test(path)))
    throw new UserError(
      `${name} is a wheel for another platform. Python here runs in WebAssembly, so get that one: ` +
        `pip download --no-deps --only-binary :all: --platform ${PLATFORM} --python-version 3.14 ${info.name}`,
    );
  return { ...info, sha256: hashOf(bytes), size: bytes.length, read: async () => bytes };
}
