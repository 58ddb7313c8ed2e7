// The command's packages: those given with --package, then the user's own environment, then the shelf.

import { existsSync } from "node:fs";
import { once } from "../../base/collections";
import { UserError } from "../../base/errors";
import { type Need, needsOf, topOf } from "../../packages/needs";
import { BUILT_IN, nameRequiredBy, type Package, pinOf } from "../../packages/package";
import { resolve, type Sources, shelfOf } from "../../packages/resolve";
import { isUsedPlugin, supplied } from "../../packages/supply";
import { readWheel } from "../../packages/wheel";
import type { ParsePython } from "../../paths/syntax/parser";
import { isConfigFile } from "../../project/layout";
import type { Project } from "../../project/project";
import { NO_PACKAGES, type Supply } from "../../runtime/site";
import { readBytes } from "../files";
import { type Installed, installedIn, sitePackagesOf } from "./installed";

export interface EnvironmentOptions {
  /** Each a wheel's path, or a name with an optional version. */
  given?: string[];
  virtualEnv?: string;
  /** The folder that the code is imported from, where `pip install --target` may have put packages. */
  importRoot?: string;
}

export interface Environment {
  supply: Supply;
  /** All that the project needs, as far as it can be had. */
  packagesFor(project: Project, tests?: string): Promise<Package[]>;
  /** The compiled packages met so far that have no wheel for WebAssembly. */
  unavailable: Set<string>;
}

async function readGiven(sources: Sources, given: string[], installed: Package[]): Promise<Package[]> {
  const isPath = (spec: string): boolean => /\.(whl|zip|gz)$|[\\/]/i.test(spec);
  const wheels = given.filter(isPath).map((path) => {
    if (existsSync(path) && !/\.whl$/i.test(path))
      throw new UserError(`${path} is not a wheel. Make one of it with: pip wheel --no-deps ${path}`);
    return readWheel(path, readBytes(path));
  });
  const names = given.filter((spec) => !isPath(spec));
  const atHand = new Set([...wheels, ...installed].map(({ name }) => name));
  const lacking = wheels
    .flatMap(({ requires }) => requires)
    .filter((each) => !atHand.has(nameRequiredBy(each)));
  if (names.length + lacking.length === 0) return wheels;
  return [...wheels, ...(await resolve(sources, names, { installed: wheels, alsoNeeded: lacking }))];
}

export function createEnvironment(
  loadSources: () => Sources,
  loadParser: () => Promise<ParsePython>,
  { given = [], virtualEnv, importRoot }: EnvironmentOptions = {},
): Environment {
  const [sources, parser] = [once(loadSources), once(loadParser)];
  const unavailable = new Set<string>();
  const installed = once(() => {
    const site = virtualEnv && sitePackagesOf(virtualEnv);
    if (virtualEnv && !site)
      console.error(`VIRTUAL_ENV is ${virtualEnv}, but that has no site-packages folder.`);
    return [importRoot, site].flatMap((folder) => (folder ? installedIn(folder) : []));
  });
  const chosen = once(() => readGiven(sources(), given, installed()));

  const replace = async (own: Installed): Promise<Package | undefined> => {
    const attempt = async (requirement: string) =>
      (await resolve(sources(), [requirement], { isAlone: true }))[0];
    try {
      const isShelved = sources().catalogue.shelf.some(({ name }) => name === own.name);
      if (!isShelved) console.error(`${own.name} is compiled, so its wheel for WebAssembly is fetched.`);
      const found = await attempt(isShelved ? own.name : pinOf(own)).catch(() => attempt(own.name));
      const bytes = await found?.read();
      if (found && found.version !== own.version)
        console.error(`${own.name} runs here in version ${found.version}, and yours is ${own.version}.`);
      return found && bytes && { ...found, read: async () => bytes };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      console.error(
        `${own.name} is compiled, and no wheel of it for WebAssembly could be had. ${error.message}`,
      );
      unavailable.add(own.name);
      return undefined;
    }
  };
  const replacements = new Map<string, Promise<Package | undefined>>();

  /** A compiled package goes with the very version that needs it, so both then come from the shelf. */
  const isTiedToAnother = (own: Installed): boolean =>
    own.requires.some((requirement) => {
      const [, version] = /^[\w.-]+\s*\(?==\s*([\w.]+)/.exec(requirement) ?? [];
      const name = nameRequiredBy(requirement);
      const shelved = sources().catalogue.shelf.find((each) => each.name === name);
      const isCompiled = installed().some((each) => each.name === name && each.isCompiled);
      return version !== undefined && isCompiled && shelved !== undefined && shelved.version !== version;
    });

  const packageNamed = async (name: string, isOptional: boolean): Promise<Package | undefined> => {
    const mine = (await chosen()).find((each) => each.name === name);
    const own = installed().find((each) => each.name === name);
    const shelved = shelfOf(sources()).find((each) => each.name === name);
    if (mine || !own) return mine ?? (isOptional ? undefined : shelved);
    if (!own.isCompiled && !(shelved && isTiedToAnother(own))) return own;
    if (isOptional && !shelved) return undefined;
    if (!replacements.has(name)) replacements.set(name, replace(own));
    return replacements.get(name);
  };

  const gather = async (needs: Need[], plugins: Package[]): Promise<Package[]> => {
    const lists = [await chosen(), installed(), shelfOf(sources())];
    const pending = plugins.map(({ name }) => ({ name, isOptional: false }));
    for (const { module, isOptional } of needs) {
      const providers = lists.map((list) => list.filter(({ imports }) => imports.includes(topOf(module))));
      for (const { name } of providers.find(({ length }) => length > 0) ?? []) {
        const extras = installed().find((each) => each.name === name)?.extras ?? [];
        pending.push({ name, isOptional }, ...extras.map((name) => ({ name, isOptional: true })));
      }
    }
    const found = new Map<string, Package>();
    for (const { name, isOptional } of pending) {
      const one =
        found.has(name) || BUILT_IN.includes(name) ? undefined : await packageNamed(name, isOptional);
      if (!one) continue;
      found.set(name, one);
      pending.push(...one.requires.map((each) => ({ name: nameRequiredBy(each), isOptional: false })));
    }
    return [...found.values()];
  };

  const find = async (project: Project, tests?: string): Promise<[Package[], Need[]]> => {
    const needs = needsOf(await parser(), project, tests);
    const mine = given.length > 0 ? await chosen() : [];
    const isConfigured = tests !== undefined && project.files.some(({ path }) => isConfigFile(path));
    const plugins = isConfigured ? installed().filter((each) => isUsedPlugin(project, each)) : [];
    if (needs.length + mine.length + plugins.length === 0) return [[], []];
    return [await gather(needs, [...mine, ...plugins]), needs];
  };

  return {
    unavailable,
    packagesFor: async (project, tests) => (await find(project, tests))[0],
    async supply({ op, project, tests }) {
      if (!project) return NO_PACKAGES;
      const [packages, needs] = await find(project, tests);
      // --stub is for what the user lacks at home, where there is no shelf.
      const own =
        op === "standIns" && unavailable.size === 0 ? [...(await chosen()), ...installed()] : packages;
      return supplied(
        packages.filter(({ name }) => own.some((each) => each.name === name)),
        needs,
      );
    },
  };
}
