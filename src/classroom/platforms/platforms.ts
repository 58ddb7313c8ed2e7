import { blackboard } from "./blackboard";
import { brightspace } from "./brightspace";
import { canvas } from "./canvas";
import { gradescope } from "./gradescope";
import { moodle } from "./moodle";

/** A path is tried against them in this order. Canvas's names are the least distinct. */
export const PLATFORMS = { moodle, blackboard, brightspace, gradescope, canvas };

export type PlatformName = keyof typeof PLATFORMS;

export const PLATFORM_NAMES = Object.keys(PLATFORMS) as PlatformName[];

/** Those that import a CSV of grades. */
export const IMPORTING = PLATFORM_NAMES.filter((name) => PLATFORMS[name].sheet);

export function isPlatformsOwn(path: string): boolean {
  return Object.values(PLATFORMS).some(({ ownFiles }) => ownFiles?.test(path));
}
