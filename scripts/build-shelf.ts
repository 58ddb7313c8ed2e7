// Builds `public/shelf/` from the downloaded wheels, with its catalogue.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { loadPyodide } from "pyodide";
import { CATALOGUE_FILE, type Catalogue, type Listed } from "../src/packages/catalogue";
import { BUILT_IN, canonicalName } from "../src/packages/package";
import { readWheel } from "../src/packages/wheel";
import { ROOT } from "./steps.js";

interface Locked {
  version: string;
  file_name: string;
  sha256: string;
  imports: string[];
  depends: string[];
}

const FOR_WINDOWS = /-cp314-cp314-win_amd64\.whl$/;

/** A fixed date keeps its hash the same in every build. */
function withoutCompiledParts(wheel: Uint8Array): Uint8Array {
  const files = unzipSync(wheel, { filter: ({ name }) => !name.endsWith(".pyd") && !name.endsWith("/") });
  return zipSync(files, { mtime: new Date(2000, 0, 1) });
}

function shelve(from: string, name: string, folder: string): Listed {
  const downloaded = readFileSync(join(from, name));
  const file = name.replace(FOR_WINDOWS, "-py3-none-any.whl");
  const bytes = file === name ? downloaded : withoutCompiledParts(downloaded);
  writeFileSync(join(folder, file), bytes);
  const { read, ...info } = readWheel(file, bytes);
  return { ...info, file };
}

function distribution(): Listed[] {
  const lock = JSON.parse(readFileSync(join(ROOT, "node_modules/pyodide/pyodide-lock.json"), "utf8"));
  return Object.entries<Locked>(lock.packages)
    .filter(([name]) => !name.endsWith("-tests") && !BUILT_IN.includes(canonicalName(name)))
    .map(([name, { version, file_name, sha256, imports, depends }]) => {
      return { name: canonicalName(name), version, file: file_name, sha256, imports, requires: depends };
    });
}

export async function buildShelf(wheels: string, folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const catalogue: Catalogue = {
    shelf: readdirSync(wheels)
      .sort()
      .map((name) => shelve(wheels, name, folder)),
    distribution: distribution(),
    distributionUrl: Reflect.get(await loadPyodide(), "_api").config.cdnUrl,
  };
  writeFileSync(join(folder, CATALOGUE_FILE), JSON.stringify(catalogue));
}
