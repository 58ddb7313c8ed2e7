// Which of the files that a user gives belong in a project, and which of them to show first.

import { baseName } from "../base/file-paths";
import type { ProjectFile } from "./project";

export const MAX_TOTAL_BYTES = 24 * 2 ** 20;
export const MAX_FILES = 3000;

const CLUTTER =
  /(^|\/)(\.[^/]+|__pycache__|__MACOSX|node_modules|venv|[^/]+\.(dist|egg)-info)(\/|$)|\.py[co]$/;
export const COMPILED = /\.(so|pyd|dylib|dll)$/;

/** A package may read its own version from these. */
const METADATA = /(^|\/)[^/.][^/]*\.(dist-info\/METADATA|egg-info\/PKG-INFO)$/;

export function isClutter(path: string): boolean {
  return CLUTTER.test(path.replace(METADATA, ""));
}

/** Whether nothing in a folder is wanted. */
export function holdsOnlyClutter(folder: string): boolean {
  return ["METADATA", "PKG-INFO"].every((name) => isClutter(`${folder}/${name}`));
}

/** Code with many decisions scores highest, and then tests, edge lists, other text and binary data. */
function scoreOf({ path, text, base64 }: ProjectFile): number {
  if (base64) return -4;
  if (!path.endsWith(".py")) return path.endsWith(".edges") ? -2 : -3;
  if (/^(test_.*|.*_test|conftest|setup|conf)\.py$/.test(baseName(path))) return -1;
  return text.match(/^[ \t]*(if|for|while|def) /gm)?.length ?? 0;
}

/** The file that a person would most likely want to see first. */
export function mainFile(files: ProjectFile[]): string {
  return files
    .map((file) => ({ path: file.path, score: scoreOf(file) }))
    .reduce((best, file) => (file.score > best.score ? file : best)).path;
}
